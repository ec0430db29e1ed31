"""Orders to move, and who gave them: a brain or the game."""
