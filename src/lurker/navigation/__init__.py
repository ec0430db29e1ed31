"""Baking, the mesh, path search and crowd movement. Private."""
