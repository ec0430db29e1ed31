"""Level, and one reader for each file format. Private."""
