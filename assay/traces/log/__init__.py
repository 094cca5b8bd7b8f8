"""Reading a log: bytes to events, and events to the window of each assertion."""
