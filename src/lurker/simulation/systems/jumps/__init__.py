"""Walkers off the ground: jumping, falling and riding on platforms."""
