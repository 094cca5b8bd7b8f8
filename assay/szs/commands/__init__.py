"""The bodies of the commands, a module each, so that one starts without importing the rest."""
