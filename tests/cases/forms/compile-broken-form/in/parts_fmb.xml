<?xml version="1.0" encoding="UTF-8"?>
<Module version="122010400">
<FormModule Name="PARTS" Title="View Parts">
<AttachedLibrary Name="PARTLIB"/>
<Block Name="PART" QueryDataSourceName="PART">
<Item Name="PART_NO" ColumnName="PART_NO"/>
<Trigger Name="PRE-INSERT" TriggerText="check_pa