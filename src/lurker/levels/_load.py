"""Read a level from a file of any supported format."""
