<?xml version = '1.0' encoding = 'UTF-8'?>
<Module version="122010400" xmlns="http://xmlns.oracle.com/Forms">
   <MenuModule Name="RENTMENU" MainMenu="MAIN">
      <Menu Name="MAIN">
         <MenuItem Name="FILE" Label="File" CommandType="Menu" SubMenuName="FILE_MENU"/>
         <MenuItem Name="GO" Label="Go" CommandType="Menu" SubMenuName="GO_MENU"/>
      </Menu>
      <Menu Name="FILE_MENU">
         <MenuItem Name="SAVE" Label="Save" CommandType="PL/SQL" MenuItemCode="DO_KEY('COMMIT_FORM');"/>
         <MenuItem Name="EXIT" Label="Exit" CommandType="PL/SQL" MenuItemCode="DO_KEY('EXIT_FORM');"/>
      </Menu>
      <Menu Name="GO_MENU">
         <MenuItem Name="RENTALS" Label="Rental contracts" CommandType="PL/SQL" MenuItemCode="NEW_FORM('rentals');"/>
         <MenuItem Name="CLIENTS" Label="Clients" CommandType="PL/SQL" MenuItemCode="NEW_FORM('clients');"/>
      </Menu>
   </MenuModule>
</Module>
