"""DDL scripts: their statements, the objects that those define, and a catalogue of them."""
