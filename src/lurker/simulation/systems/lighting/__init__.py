"""Lamps, torches and searchlights."""
