"""What a game needs to animate its enemies."""
