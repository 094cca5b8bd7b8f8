"""What the lanes share. It imports no lane, and needs only the standard library to load."""
