"""Sight, hearing, light, memory and belief maps. Private."""
