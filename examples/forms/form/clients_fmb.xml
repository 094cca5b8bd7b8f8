<?xml version = '1.0' encoding = 'UTF-8'?>
<Module version="122010400" xmlns="http://xmlns.oracle.com/Forms">
   <FormModule Name="CLIENTS" Title="MODULE1" MenuModule="rentmenu" ConsoleWindow="WIN_CLIENT" FirstNavigationBlockName="CLIENT">
      <Coordinate CharacterCellWidth="5" CharacterCellHeight="14" CoordinateSystem="Real" RealUnit="Point" DefaultFontScaling="true"/>
      <Alert Name="AL_STOP" Title="Cannot continue" AlertStyle="Stop" Button1Label="OK" Button2Label=""/>
      <Alert Name="AL_CONFIRM" Title="Please confirm" AlertStyle="Caution" Button1Label="Yes" Button2Label="No" DefaultAlertButton="Button 2"/>
      <AttachedLibrary Name="RENTLIB" LibrarySource="File" LibraryLocation="rentlib"/>
      <Block Name="CLIENT" QueryDataSourceName="CLIENT" OrderByClause="name">
         <Item Name="CLIENT_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="CLIENT_ID" PrimaryKey="true" InsertAllowed="false" UpdateAllowed="false" Prompt="Number" PromptAttachmentOffset="5" CanvasName="CV_CLIENT" XPosition="80" YPosition="24" Width="60" Height="16"/>
         <Item Name="NAME" ItemType="Text Item" MaximumLength="80" ColumnName="NAME" Required="true" Prompt="Name" PromptAttachmentOffset="5" CanvasName="CV_CLIENT" XPosition="80" YPosition="48" Width="260" Height="16"/>
         <Item Name="PHONE" ItemType="Text Item" MaximumLength="20" Prompt="Phone" PromptAttachmentOffset="5" CanvasName="CV_CLIENT" XPosition="80" YPosition="72" Width="110" Height="16"/>
         <Item Name="ON_HOLD" ItemType="Check Box" MaximumLength="1" ColumnName="ON_HOLD" Label="On hold" CheckedValue="Y" UncheckedValue="N" InitializeValue="N" CanvasName="CV_CLIENT" XPosition="270" YPosition="72" Width="70" Height="16"/>
         <Item Name="CREDIT_LIMIT" ParentModule="CLIENTS" ParentModuleType="12" ParentName="PC_MONEY" ParentType="29" ColumnName="CREDIT_LIMIT" Required="true" InitializeValue="2000" LowestAllowedValue="0" Prompt="Credit limit" PromptAttachmentOffset="5" CanvasName="CV_CLIENT" XPosition="80" YPosition="96" Width="80" Height="16">
            <Trigger Name="WHEN-VALIDATE-ITEM" TriggerText="IF :CLIENT.CREDIT_LIMIT &gt; 10000 AND :GLOBAL.USER_ROLE &lt;&gt; 'SUPERVISOR' THEN&amp;#10;  msg.fail('Only a supervisor may set a limit above 10,000');&amp;#10;END IF;"/>
         </Item>
         <Item Name="BALANCE" ItemType="Display Item" ParentModule="CLIENTS" ParentModuleType="12" ParentName="PC_MONEY" ParentType="29" DatabaseItem="false" Prompt="Balance" PromptAttachmentOffset="5" CanvasName="CV_CLIENT" XPosition="260" YPosition="96" Width="80" Height="16"/>
         <Relation Name="CLIENT_OPEN_RENTALS" DetailBlock="OPEN_RENTAL" JoinCondition="OPEN_RENTAL.CLIENT_ID = CLIENT.CLIENT_ID" DeleteRecord="Isolated" RelationType="Join"/>
         <Trigger Name="POST-QUERY" TriggerText=":CLIENT.BALANCE := billing.balance(:CLIENT.CLIENT_ID);"/>
         <Trigger Name="PRE-INSERT" TriggerText="SELECT client_seq.NEXTVAL INTO :CLIENT.CLIENT_ID FROM dual;"/>
         <Trigger Name="ON-POPULATE-DETAILS" TriggerText="GO_BLOCK('OPEN_RENTAL');&amp;#10;EXECUTE_QUERY;&amp;#10;GO_BLOCK('CLIENT');"/>
      </Block>
      <Block Name="OPEN_RENTAL" QueryDataSourceName="OPEN_RENTAL_V" OrderByClause="due_date" RecordsDisplayCount="4" InsertAllowed="false" UpdateAllowed="false" DeleteAllowed="false">
         <Item Name="CLIENT_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="CLIENT_ID" CopyValueFromItem="CLIENT.CLIENT_ID"/>
         <Item Name="RENTAL_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="RENTAL_ID" PrimaryKey="true" Prompt="Contract" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_CLIENT" XPosition="24" YPosition="160" Width="70" Height="16"/>
         <Item Name="START_DATE" ItemType="Text Item" DataType="Date" FormatMask="DD-MON-YYYY" MaximumLength="11" ColumnName="START_DATE" Prompt="From" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_CLIENT" XPosition="94" YPosition="160" Width="90" Height="16"/>
         <Item Name="DUE_DATE" ItemType="Text Item" DataType="Date" FormatMask="DD-MON-YYYY" MaximumLength="11" ColumnName="DUE_DATE" Prompt="Due back" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_CLIENT" XPosition="184" YPosition="160" Width="90" Height="16"/>
      </Block>
      <Block Name="CONTROL" DatabaseBlock="false">
         <Item Name="SAVE" ItemType="Push Button" Label="Save" MouseNavigate="false" CanvasName="CV_CLIENT" XPosition="12" YPosition="244" Width="80" Height="20">
            <Trigger Name="WHEN-BUTTON-PRESSED" TriggerText="COMMIT_FORM;"/>
         </Item>
         <Item Name="OPEN_RENTALS" ItemType="Push Button" Label="All contracts" MouseNavigate="false" CanvasName="CV_CLIENT" XPosition="262" YPosition="244" Width="90" Height="20">
            <Trigger Name="WHEN-BUTTON-PRESSED" TriggerText="DECLARE&amp;#10;  v_list PARAMLIST := CREATE_PARAMETER_LIST('RENTAL_ARGS');&amp;#10;BEGIN&amp;#10;  ADD_PARAMETER(v_list, 'P_CLIENT_ID', TEXT_PARAMETER, TO_CHAR(:CLIENT.CLIENT_ID));&amp;#10;  OPEN_FORM('rentals', ACTIVATE, NO_SESSION, v_list);&amp;#10;  DESTROY_PARAMETER_LIST(v_list);&amp;#10;END;"/>
         </Item>
      </Block>
      <Canvas Name="CV_CLIENT" CanvasType="Content" WindowName="WIN_CLIENT" Width="364" Height="276">
         <Graphics Name="FRAME_CLIENT" GraphicsType="Frame" FrameTitle="Client" LayoutDataBlockName="CLIENT" XPosition="12" YPosition="10" Width="340" Height="112"/>
         <Graphics Name="FRAME_OPEN" GraphicsType="Frame" FrameTitle="Open contracts" LayoutDataBlockName="OPEN_RENTAL" XPosition="12" YPosition="134" Width="340" Height="100"/>
      </Canvas>
      <PropertyClass Name="PC_MONEY" DataType="Number" FormatMask="999G990D00" Justification="Right" MaximumLength="12"/>
      <Trigger Name="WHEN-NEW-FORM-INSTANCE" TriggerText="DEFAULT_VALUE('CLERK', 'GLOBAL.USER_ROLE');&amp;#10;DEFAULT_VALUE(NULL, 'GLOBAL.CLIENT_ID');&amp;#10;IF :GLOBAL.CLIENT_ID IS NOT NULL THEN&amp;#10;  SET_BLOCK_PROPERTY('CLIENT', ONETIME_WHERE, 'client_id = ' || :GLOBAL.CLIENT_ID);&amp;#10;  GO_BLOCK('CLIENT');&amp;#10;  EXECUTE_QUERY;&amp;#10;  ERASE('GLOBAL.CLIENT_ID');&amp;#10;END IF;"/>
      <Window Name="WIN_CLIENT" Title="Clients" PrimaryCanvas="CV_CLIENT" Width="364" Height="276"/>
   </FormModule>
</Module>
