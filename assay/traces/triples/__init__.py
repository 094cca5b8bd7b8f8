"""Extraction: windows to JSON lines, in one process or many."""
