<Module><FormModule Name="TINY" Title="Parts">
<AttachedLibrary Name="PARTLIB"/>
<Block Name="PART" QueryDataSourceName="PARTS">
<Item Name="PART_NO" ColumnName="PART_NO"/><Item Name="OLD_CODE" ColumnName="OLD_CODE"/>
<Trigger Name="PRE-INSERT" TriggerText="check_part; number_part;"/></Block>
<ProgramUnit Name="NUMBER_PART" ProgramUnitType="Procedure"
 ProgramUnitText="PROCEDURE number_part IS BEGIN :PART.PART_NO := 1; END;"/>
</FormModule></Module>
