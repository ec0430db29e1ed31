"""Bodies that the game moves: their speed and their footsteps."""
