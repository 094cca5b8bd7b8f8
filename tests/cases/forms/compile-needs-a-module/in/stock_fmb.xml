<?xml version="1.0" encoding="UTF-8"?>
<Module version="122010400">
<FormModule Name="BINS" Title="View Bins">
</FormModule>
</Module>
