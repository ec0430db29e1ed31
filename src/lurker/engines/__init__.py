"""Adapters for game engines."""
