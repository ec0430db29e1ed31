"""Gaze and stance: where an enemy looks as it moves, and whether it crouches."""
