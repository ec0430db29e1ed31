"""The pose table, and the ways of moving that share it."""
