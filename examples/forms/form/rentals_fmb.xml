<?xml version = '1.0' encoding = 'UTF-8'?>
<Module version="122010400" xmlns="http://xmlns.oracle.com/Forms">
   <FormModule Name="RENTALS" Title="Maintain Rental Contracts" MenuModule="rentmenu" ConsoleWindow="WIN_RENTAL" FirstNavigationBlockName="RENTAL">
      <Coordinate CharacterCellWidth="5" CharacterCellHeight="14" CoordinateSystem="Real" RealUnit="Point" DefaultFontScaling="true"/>
      <Alert Name="AL_STOP" Title="Cannot continue" AlertStyle="Stop" Button1Label="OK" Button2Label=""/>
      <Alert Name="AL_CONFIRM" Title="Please confirm" AlertStyle="Caution" Button1Label="Yes" Button2Label="No" DefaultAlertButton="Button 2"/>
      <AttachedLibrary Name="RENTLIB" LibrarySource="File" LibraryLocation="rentlib"/>
      <AttachedLibrary Name="AUDITLIB" LibrarySource="File" LibraryLocation="auditlib"/>
      <Block Name="RENTAL" QueryDataSourceName="RENTAL" OrderByClause="start_date DESC" NavigationStyle="Change Data Block">
         <Item Name="RENTAL_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="RENTAL_ID" PrimaryKey="true" InsertAllowed="false" UpdateAllowed="false" Prompt="Contract" PromptAttachmentOffset="5" CanvasName="CV_MAIN" XPosition="80" YPosition="24" Width="60" Height="16"/>
         <Item Name="STATUS" ItemType="List Item" MaximumLength="8" ColumnName="STATUS" InitializeValue="OPEN" UpdateAllowed="false" Prompt="Status" PromptAttachmentOffset="5" CanvasName="CV_MAIN" XPosition="400" YPosition="24" Width="90" Height="16">
            <ListItemElement Name="Open" Index="1" Value="OPEN"/>
            <ListItemElement Name="Returned" Index="2" Value="RETURNED"/>
         </Item>
         <Item Name="CLIENT_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="CLIENT_ID" Required="true" LovName="LOV_CLIENTS" Prompt="Client" Hint="Enter a client number, or pick one from the list" PromptAttachmentOffset="5" CanvasName="CV_MAIN" XPosition="80" YPosition="48" Width="60" Height="16">
            <Trigger Name="WHEN-VALIDATE-ITEM" TriggerText="DECLARE&amp;#10;  v_on_hold client.on_hold%TYPE;&amp;#10;BEGIN&amp;#10;  SELECT name, on_hold&amp;#10;    INTO :RENTAL.CLIENT_NAME, v_on_hold&amp;#10;    FROM client&amp;#10;   WHERE client_id = :RENTAL.CLIENT_ID;&amp;#10;  IF v_on_hold = 'Y' AND :RENTAL.TERMS = 'ACCOUNT' THEN&amp;#10;    :RENTAL.TERMS := 'PREPAID';&amp;#10;    msg.note('This client is on hold, so the rental must be prepaid');&amp;#10;  END IF;&amp;#10;EXCEPTION&amp;#10;  WHEN NO_DATA_FOUND THEN&amp;#10;    msg.fail('There is no client with that number');&amp;#10;END;"/>
         </Item>
         <Item Name="CLIENT_NAME" ItemType="Display Item" MaximumLength="60" DatabaseItem="false" Tooltip="Client name" CanvasName="CV_MAIN" XPosition="146" YPosition="48" Width="190" Height="16"/>
         <Item Name="START_DATE" ItemType="Text Item" DataType="Date" FormatMask="DD-MON-YYYY" MaximumLength="11" ColumnName="START_DATE" Required="true" InitializeValue="$$DATE$$" Prompt="From" PromptAttachmentOffset="5" CanvasName="CV_MAIN" XPosition="80" YPosition="72" Width="80" Height="16"/>
         <Item Name="DUE_DATE" ItemType="Text Item" DataType="Date" FormatMask="DD-MON-YYYY" MaximumLength="11" ColumnName="DUE_DATE" Required="true" Prompt="Due back" PromptAttachmentOffset="5" CanvasName="CV_MAIN" XPosition="256" YPosition="72" Width="80" Height="16">
            <Trigger Name="WHEN-VALIDATE-ITEM" TriggerText="IF :RENTAL.DUE_DATE &lt; :RENTAL.START_DATE THEN&amp;#10;  msg.fail('The due date cannot come before the start date');&amp;#10;ELSIF rental_days(:RENTAL.START_DATE, :RENTAL.DUE_DATE) &gt; 90 THEN&amp;#10;  MESSAGE('A rental of more than 90 days needs a lease');&amp;#10;  RAISE FORM_TRIGGER_FAILURE;&amp;#10;END IF;"/>
         </Item>
         <Item Name="TERMS" ItemType="Radio Group" MaximumLength="8" ColumnName="TERMS" InitializeValue="PREPAID" CanvasName="CV_MAIN" XPosition="400" YPosition="48" Width="90" Height="34">
            <RadioButton Name="PREPAID" Label="Prepaid" RadioButtonValue="PREPAID" XPosition="400" YPosition="48" Width="90" Height="16"/>
            <RadioButton Name="ACCOUNT" Label="On account" RadioButtonValue="ACCOUNT" XPosition="400" YPosition="66" Width="90" Height="16"/>
         </Item>
         <Item Name="CREATED_BY" ItemType="Text Item" ColumnName="CREATED_BY" QueryOnly="true"/>
         <Relation Name="RENTAL_LINES" DetailBlock="LINE" JoinCondition="LINE.RENTAL_ID = RENTAL.RENTAL_ID" DeleteRecord="Cascading" Deferred="false" AutoQuery="false" PreventMasterlessOperations="true" RelationType="Join"/>
         <Relation Name="RENTAL_PAYMENTS" DetailBlock="PAYMENT" JoinCondition="RENTAL_ID" DeleteRecord="Non Isolated" Deferred="false" AutoQuery="false" PreventMasterlessOperations="true" RelationType="Join"/>
         <Trigger Name="POST-QUERY" TriggerText="SELECT name INTO :RENTAL.CLIENT_NAME FROM client WHERE client_id = :RENTAL.CLIENT_ID;"/>
         <Trigger Name="WHEN-NEW-RECORD-INSTANCE" TriggerText="screen.follow_status;"/>
         <Trigger Name="PRE-INSERT" TriggerText="IF :RENTAL.TERMS = 'ACCOUNT' THEN&amp;#10;  check_credit(:RENTAL.CLIENT_ID, NVL(:LINE.GRAND_TOTAL, 0));&amp;#10;END IF;&amp;#10;SELECT rental_seq.NEXTVAL INTO :RENTAL.RENTAL_ID FROM dual;"/>
         <Trigger Name="POST-UPDATE" TriggerText="audit_trail.record_change('RENTAL', :RENTAL.RENTAL_ID);"/>
         <Trigger Name="KEY-DELREC" TriggerText="IF msg.confirm('Delete this contract and all its lines?') THEN&amp;#10;  DELETE_RECORD;&amp;#10;END IF;"/>
         <Trigger Name="ON-CHECK-DELETE-MASTER" TriggerText="DECLARE&amp;#10;  CURSOR payments IS SELECT 1 FROM payment WHERE rental_id = :RENTAL.RENTAL_ID;&amp;#10;  v_found NUMBER;&amp;#10;BEGIN&amp;#10;  OPEN payments;&amp;#10;  FETCH payments INTO v_found;&amp;#10;  IF payments%FOUND THEN&amp;#10;    CLOSE payments;&amp;#10;    MESSAGE('A contract with payments cannot be deleted');&amp;#10;    RAISE FORM_TRIGGER_FAILURE;&amp;#10;  END IF;&amp;#10;  CLOSE payments;&amp;#10;END;"/>
         <Trigger Name="PRE-DELETE" TriggerText="DELETE FROM rental_line WHERE rental_id = :RENTAL.RENTAL_ID;"/>
         <Trigger Name="ON-POPULATE-DETAILS" TriggerText="IF :SYSTEM.RECORD_STATUS NOT IN ('NEW', 'INSERT') THEN&amp;#10;  GO_BLOCK('LINE');&amp;#10;  EXECUTE_QUERY;&amp;#10;  GO_BLOCK('PAYMENT');&amp;#10;  EXECUTE_QUERY;&amp;#10;  GO_BLOCK('RENTAL');&amp;#10;END IF;"/>
      </Block>
      <Block Name="LINE" QueryDataSourceName="RENTAL_LINE" OrderByClause="line_no" RecordsDisplayCount="5" QueryAllRecords="true">
         <Item Name="RENTAL_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="RENTAL_ID" PrimaryKey="true" CopyValueFromItem="RENTAL.RENTAL_ID"/>
         <Item Name="LINE_NO" ItemType="Text Item" DataType="Number" MaximumLength="3" ColumnName="LINE_NO" PrimaryKey="true"/>
         <Item Name="EQUIPMENT_CODE" ItemType="Text Item" MaximumLength="10" ColumnName="EQUIPMENT_CODE" Required="true" UpdateAllowed="false" CaseRestriction="Upper" LovName="LOV_EQUIPMENT" ValidateFromList="true" Prompt="Code" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="EQUIPMENT" XPosition="10" YPosition="24" Width="70" Height="16"/>
         <Item Name="DESCRIPTION" ItemType="Display Item" MaximumLength="60" DatabaseItem="false" Prompt="Description" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="EQUIPMENT" XPosition="80" YPosition="24" Width="200" Height="16"/>
         <Item Name="QUANTITY" ItemType="Text Item" DataType="Number" MaximumLength="3" Required="true" UpdateAllowed="false" InitializeValue="1" LowestAllowedValue="1" HighestAllowedValue="50" Prompt="Quantity" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="EQUIPMENT" XPosition="280" YPosition="24" Width="50" Height="16"/>
         <Item Name="DAILY_RATE" ParentModule="RENTALS" ParentModuleType="12" ParentName="PC_MONEY" ParentType="29" ColumnName="DAILY_RATE" Required="true" Prompt="Daily rate" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="EQUIPMENT" XPosition="330" YPosition="24" Width="70" Height="16"/>
         <Item Name="LINE_TOTAL" ItemType="Display Item" ParentModule="RENTALS" ParentModuleType="12" ParentName="PC_MONEY" ParentType="29" DatabaseItem="false" CalculateMode="Formula" Formula=":LINE.QUANTITY * :LINE.DAILY_RATE * rental_days(:RENTAL.START_DATE, :RENTAL.DUE_DATE)" Prompt="Line total" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="EQUIPMENT" XPosition="400" YPosition="24" Width="76" Height="16"/>
         <Item Name="GRAND_TOTAL" ItemType="Display Item" ParentModule="RENTALS" ParentModuleType="12" ParentName="PC_MONEY" ParentType="29" DatabaseItem="false" ItemsDisplay="1" CalculateMode="Summary" SummaryFunction="Sum" SummaryBlockName="LINE" SummaryItemName="LINE_TOTAL" Prompt="Total" PromptAttachmentOffset="5" CanvasName="CV_DETAIL" TabPageName="EQUIPMENT" XPosition="400" YPosition="112" Width="76" Height="16"/>
         <Trigger Name="POST-QUERY" TriggerText="SELECT description INTO :LINE.DESCRIPTION&amp;#10;  FROM stock&amp;#10; WHERE equipment_code = :LINE.EQUIPMENT_CODE;"/>
         <Trigger Name="PRE-INSERT" TriggerText="SELECT NVL(MAX(line_no), 0) + 1 INTO :LINE.LINE_NO&amp;#10;  FROM rental_line&amp;#10; WHERE rental_id = :LINE.RENTAL_ID;&amp;#10;reserve_stock(:LINE.EQUIPMENT_CODE, :LINE.QUANTITY);"/>
      </Block>
      <Block Name="PAYMENT" QueryDataSourceName="PAYMENT" OrderByClause="paid_on" RecordsDisplayCount="5" UpdateAllowed="false" DeleteAllowed="false">
         <Item Name="PAYMENT_ID" ItemType="Text Item" DataType="Number" MaximumLength="10" ColumnName="PAYMENT_ID" PrimaryKey="true" InitializeValue=":SEQUENCE.PAYMENT_SEQ.NEXTVAL"/>
         <Item Name="RENTAL_ID" ItemType="Text Item" DataType="Number" MaximumLength="8" ColumnName="RENTAL_ID" CopyValueFromItem="RENTAL.RENTAL_ID"/>
         <Item Name="PAID_ON" ItemType="Text Item" DataType="Date" FormatMask="DD-MON-YYYY" MaximumLength="11" ColumnName="PAID_ON" Required="true" InitializeValue="$$DATE$$" Prompt="Paid on" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="PAYMENTS" XPosition="10" YPosition="24" Width="90" Height="16"/>
         <Item Name="METHOD" ItemType="List Item" MaximumLength="8" ColumnName="METHOD" Required="true" InitializeValue="CARD" Prompt="Method" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="PAYMENTS" XPosition="100" YPosition="24" Width="100" Height="16">
            <ListItemElement Name="Cash" Index="1" Value="CASH"/>
            <ListItemElement Name="Card" Index="2" Value="CARD"/>
            <ListItemElement Name="Bank transfer" Index="3" Value="TRANSFER"/>
         </Item>
         <Item Name="AMOUNT" ParentModule="RENTALS" ParentModuleType="12" ParentName="PC_MONEY" ParentType="29" ColumnName="AMOUNT" Required="true" Prompt="Amount" PromptAttachmentEdge="Top" PromptAttachmentOffset="2" CanvasName="CV_DETAIL" TabPageName="PAYMENTS" XPosition="200" YPosition="24" Width="80" Height="16">
            <Trigger Name="WHEN-VALIDATE-ITEM" TriggerText="IF :PAYMENT.METHOD = 'CASH' THEN&amp;#10;  IF :PAYMENT.AMOUNT &gt; 1000 THEN&amp;#10;    msg.fail('Cash is accepted only up to 1,000');&amp;#10;  END IF;&amp;#10;END IF;"/>
         </Item>
      </Block>
      <Block Name="CONTROL" DatabaseBlock="false">
         <Item Name="SAVE" ItemType="Push Button" Label="Save" MouseNavigate="false" CanvasName="CV_MAIN" XPosition="12" YPosition="280" Width="80" Height="20">
            <Trigger Name="WHEN-BUTTON-PRESSED" TriggerText="DO_KEY('COMMIT_FORM');"/>
         </Item>
         <Item Name="RETURN_ALL" ItemType="Push Button" Label="Return equipment" MouseNavigate="false" CanvasName="CV_MAIN" XPosition="98" YPosition="280" Width="110" Height="20">
            <Trigger Name="WHEN-BUTTON-PRESSED" TriggerText="IF :SYSTEM.FORM_STATUS = 'CHANGED' THEN&amp;#10;  msg.fail('Save your changes first');&amp;#10;END IF;&amp;#10;IF msg.confirm('Has all the equipment come back?') THEN&amp;#10;  billing.close_rental(:RENTAL.RENTAL_ID);&amp;#10;  FORMS_DDL('COMMIT');&amp;#10;  GO_BLOCK('RENTAL');&amp;#10;  EXECUTE_QUERY;&amp;#10;END IF;"/>
         </Item>
         <Item Name="PRINT" ItemType="Push Button" Label="Print contract" MouseNavigate="false" CanvasName="CV_MAIN" XPosition="214" YPosition="280" Width="90" Height="20">
            <Trigger Name="WHEN-BUTTON-PRESSED" TriggerText="HOST('print_contract ' || :RENTAL.RENTAL_ID, NO_SCREEN);"/>
         </Item>
         <Item Name="OPEN_CLIENT" ItemType="Push Button" Label="Client details" MouseNavigate="false" CanvasName="CV_MAIN" XPosition="418" YPosition="280" Width="90" Height="20">
            <Trigger Name="WHEN-BUTTON-PRESSED" TriggerText=":GLOBAL.CLIENT_ID := :RENTAL.CLIENT_ID;&amp;#10;CALL_FORM('clients', NO_HIDE, NO_REPLACE, QUERY_ONLY);"/>
         </Item>
      </Block>
      <Canvas Name="CV_MAIN" CanvasType="Content" WindowName="WIN_RENTAL" Width="520" Height="312">
         <Graphics Name="FRAME_CONTRACT" GraphicsType="Frame" FrameTitle="Contract" LayoutDataBlockName="RENTAL" XPosition="12" YPosition="10" Width="496" Height="90"/>
         <Graphics Name="TEXT_TERMS" GraphicsType="Text" GraphicsText="Terms" XPosition="366" YPosition="49" Width="30" Height="14"/>
      </Canvas>
      <Canvas Name="CV_DETAIL" CanvasType="Tab" WindowName="WIN_RENTAL" ViewportXPosition="12" ViewportYPosition="110" ViewportWidth="496" ViewportHeight="160" Width="496" Height="160">
         <TabPage Name="EQUIPMENT" Label="Equipment"/>
         <TabPage Name="PAYMENTS" Label="Payments"/>
      </Canvas>
      <ModuleParameter Name="P_CLIENT_ID" ParameterDataType="Number"/>
      <LOV Name="LOV_CLIENTS" RecordGroupName="RG_CLIENTS" Title="Clients" Width="300" Height="220">
         <LOVColumnMapping Name="NAME" Title="Name" ReturnItem="RENTAL.CLIENT_NAME" DisplayWidth="200"/>
         <LOVColumnMapping Name="CLIENT_ID" Title="Number" ReturnItem="RENTAL.CLIENT_ID" DisplayWidth="60"/>
      </LOV>
      <LOV Name="LOV_EQUIPMENT" RecordGroupName="RG_EQUIPMENT" Title="Equipment in stock" Width="300" Height="220">
         <LOVColumnMapping Name="EQUIPMENT_CODE" Title="Code" ReturnItem="LINE.EQUIPMENT_CODE" DisplayWidth="60"/>
         <LOVColumnMapping Name="DESCRIPTION" Title="Description" ReturnItem="LINE.DESCRIPTION" DisplayWidth="160"/>
         <LOVColumnMapping Name="DAILY_RATE" Title="Daily rate" ReturnItem="LINE.DAILY_RATE" DisplayWidth="60"/>
      </LOV>
      <ProgramUnit Name="SCREEN" ProgramUnitType="Package Spec" ProgramUnitText="PACKAGE screen IS&amp;#10;  PROCEDURE start_up;&amp;#10;  PROCEDURE follow_status;&amp;#10;END screen;"/>
      <ProgramUnit Name="SCREEN" ProgramUnitType="Package Body" ProgramUnitText="PACKAGE BODY screen IS&amp;#10;  PROCEDURE start_up IS&amp;#10;  BEGIN&amp;#10;    DEFAULT_VALUE('CLERK', 'GLOBAL.USER_ROLE');&amp;#10;    IF :GLOBAL.USER_ROLE &lt;&gt; 'SUPERVISOR' THEN&amp;#10;      SET_ITEM_PROPERTY('LINE.DAILY_RATE', UPDATE_ALLOWED, PROPERTY_FALSE);&amp;#10;    END IF;&amp;#10;    IF :PARAMETER.P_CLIENT_ID IS NOT NULL THEN&amp;#10;      SET_BLOCK_PROPERTY('RENTAL', DEFAULT_WHERE, 'client_id = ' || :PARAMETER.P_CLIENT_ID);&amp;#10;      GO_BLOCK('RENTAL');&amp;#10;      EXECUTE_QUERY;&amp;#10;    END IF;&amp;#10;  END start_up;&amp;#10;&amp;#10;  PROCEDURE follow_status IS&amp;#10;  BEGIN&amp;#10;    IF :RENTAL.STATUS = 'RETURNED' THEN&amp;#10;      SET_BLOCK_PROPERTY('LINE', INSERT_ALLOWED, PROPERTY_FALSE);&amp;#10;      SET_ITEM_PROPERTY('CONTROL.RETURN_ALL', ENABLED, PROPERTY_FALSE);&amp;#10;    ELSE&amp;#10;      SET_BLOCK_PROPERTY('LINE', INSERT_ALLOWED, PROPERTY_TRUE);&amp;#10;      SET_ITEM_PROPERTY('CONTROL.RETURN_ALL', ENABLED, PROPERTY_TRUE);&amp;#10;    END IF;&amp;#10;  END follow_status;&amp;#10;END screen;"/>
      <PropertyClass Name="PC_MONEY" DataType="Number" FormatMask="999G990D00" Justification="Right" MaximumLength="12"/>
      <RecordGroup Name="RG_CLIENTS" RecordGroupType="Query" RecordGroupQuery="SELECT name, client_id FROM client ORDER BY name">
         <RecordGroupColumn Name="NAME" ColumnDataType="Character"/>
         <RecordGroupColumn Name="CLIENT_ID" ColumnDataType="Number"/>
      </RecordGroup>
      <RecordGroup Name="RG_EQUIPMENT" RecordGroupType="Query" RecordGroupQuery="SELECT equipment_code, description, daily_rate&amp;#10;  FROM stock&amp;#10; WHERE units_free &gt; 0&amp;#10; ORDER BY description">
         <RecordGroupColumn Name="EQUIPMENT_CODE" ColumnDataType="Character"/>
         <RecordGroupColumn Name="DESCRIPTION" ColumnDataType="Character"/>
         <RecordGroupColumn Name="DAILY_RATE" ColumnDataType="Number"/>
      </RecordGroup>
      <Trigger Name="WHEN-NEW-FORM-INSTANCE" TriggerText="audit_trail.open_session('RENTALS');&amp;#10;screen.start_up;"/>
      <Trigger Name="KEY-COMMIT" TriggerText="COMMIT_FORM;&amp;#10;IF :SYSTEM.FORM_STATUS = 'QUERY' THEN&amp;#10;  msg.note('Contract ' || :RENTAL.RENTAL_ID || ' saved');&amp;#10;END IF;"/>
      <Trigger Name="KEY-EXIT" TriggerText="EXIT_FORM;"/>
      <Trigger Name="KEY-DUPREC" TriggerText="NULL;"/>
      <Window Name="WIN_RENTAL" Title="Rental Contracts" PrimaryCanvas="CV_MAIN" Width="520" Height="312"/>
   </FormModule>
</Module>
