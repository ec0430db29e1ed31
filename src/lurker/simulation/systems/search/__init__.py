"""Searching by belief maps."""
