"""Adapters for game engines."""

from lurker import _imports

_imports.load("lurker.debug")  # Every adapter needs it, and through it the world.
