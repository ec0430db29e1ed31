"""Gradual awareness, sight in the dark, and hiding places."""
