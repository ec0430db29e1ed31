"""Baking a 3D level's triangles into a navmesh, with a file for each stage. Private."""

from __future__ import annotations

from lurker.geometry._shapes import Soup
from lurker.navigation._mesh import BodySize
from lurker.navigation.voxels import _cache
from lurker.navigation.voxels._lattice import cell_for
from lurker.navigation.voxels._pipeline import KERNELS, Bake, bake_soup

__all__ = ["KERNELS", "bake_surface"]


def bake_surface(soup: Soup, size: BodySize) -> Bake:
    """The ground that a body of this size can walk on, from the disk cache if it is there."""
    file = _cache.file_for(soup, size)
    if file and (stored := _cache.load(file)):
        return stored
    bake = bake_soup(soup, size, cell_for(size))
    if file:
        _cache.store(file, bake)
    return bake
