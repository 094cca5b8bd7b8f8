"""The form's own objects: structure, layout, mappings, permissions and declared rules."""
