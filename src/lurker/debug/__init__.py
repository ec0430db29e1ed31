"""Shapes to draw, pictures and recordings."""
