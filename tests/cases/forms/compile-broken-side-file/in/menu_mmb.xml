<Module><MenuModule Name="MENU">
