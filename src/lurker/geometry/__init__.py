"""Vectors, rays, neighbour grids and visibility outlines. Private."""
