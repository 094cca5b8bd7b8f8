"""What the supplied DDL says about the objects that a module uses."""
