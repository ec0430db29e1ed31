"""Straight moves that ignore avoidance: dashes, and the slide of a body that is knocked dead."""
