"""What each entry point can set off, in the order in which Forms would do it."""
