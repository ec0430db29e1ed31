"""Recordings: a trace that any later version can view, and inputs that this one can replay."""
