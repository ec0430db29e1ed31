"""The level as it is now: its collision world, its meshes, and the fixtures added to it."""
