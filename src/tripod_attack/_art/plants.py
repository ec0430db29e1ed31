"""Trees, hedges, bracken, grass and the red weed."""

from __future__ import annotations

import functools
import math

import numpy as np

from tripod_attack._art.model import Model, quads, sheet, together, tube, unit
from tripod_attack._village.plan import Floats
from tripod_attack._village.slabs import Finish
from tripod_attack._village.village import HEDGE_WIDTH

BARK = Finish("bark")
UP = np.array([0.0, 0.0, 1.0])
# How far a hedge is drawn past its slab. Any more would reach a camera that is pressed against it.
_END, _LUMPS = 0.1, 0.06


def _cards(texture: str, roots: Floats, rises: Floats, halves: Floats, normals: Floats) -> Model:
    """Pictures of foliage, shaded as the mass that they belong to and not as flat cards."""
    points = np.stack([roots - halves, roots + halves] * 2, axis=1)
    points[:, 2:] = points[:, 1::-1] + rises[:, None]
    tints = 0.95 + 0.2 * np.sin(roots @ (3.1, 1.7, 2.3))[:, None] * (1.0, 0.8, 0.7)
    (mesh,) = quads(texture, points, tints).meshes
    return Model([mesh._replace(normals=unit(normals).repeat(4, axis=0))])


def _clumps(centres: Floats, size: float, outwards: Floats, random: np.random.Generator) -> Model:
    facing = unit(unit(outwards) * 0.7 + random.normal(size=centres.shape) * (0.6, 0.6, 0.35))
    aside = unit(np.cross(facing, random.normal(size=centres.shape)))
    rises = np.cross(facing, aside) * size
    return _cards("leaves", centres - rises / 2, rises, aside * size / 2, unit(outwards) + UP * 0.5)


def tufts(texture: str, roots: Floats, width: float, height: float, seed: int) -> Model:
    """An upright, slightly leaning plant at each root."""
    random = np.random.default_rng(seed)
    angles, sizes = (
        random.uniform(0, math.tau, len(roots)),
        random.uniform(0.75, 1.15, (len(roots), 1)),
    )
    halves = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1) * sizes * width / 2
    lean = random.normal(size=roots.shape) * (0.2, 0.2, 0)
    return _cards(texture, roots - UP * 0.04, (UP + lean) * sizes * height, halves, UP + lean * 2)


def tree(seed: int, *, leafy: bool) -> Model:
    """An oak in leaf, or one that the heat ray has stripped."""
    random = np.random.default_rng(seed)
    wood: list[Model] = []
    tips: list[tuple[Floats, Floats]] = []

    def grow(root: Floats, way: Floats, length: float, radius: float, depth: int) -> None:
        steps = unit(way + random.normal(size=(3 if depth else 2, 3)) * 0.24)
        path = root + np.cumsum([0 * UP, *steps * length / len(steps)], axis=0)
        trunk = depth == 2
        radii = (
            (radius * 1.5, radius, radius * 0.9, radius * 0.8) if trunk else (radius, radius * 0.5)
        )
        wood.append(tube(BARK, path, radii, 3 + 2 * depth - (depth > 0)))
        if not trunk:
            tips.append((path[-1], steps[-1]))
        count = (0, 2, 4)[depth]
        for index in range(count):
            angle = math.tau * (index + random.uniform(0, 0.6)) / count
            outwards = np.array([math.cos(angle), math.sin(angle), 0.2]) * random.uniform(0.5, 1.2)
            fork = path[-1] - steps[-1] * 0.15 if index < 2 else path[-2]
            grow(fork, unit(steps[-1] + outwards), length * 0.74, radius * 0.5, depth - 1)

    grow(-UP * 0.4, UP * 2, 4.6, 0.42, 2)
    ends, ways = (np.array(column) for column in zip(*tips, strict=True))
    if leafy:
        centres = ends.repeat(3, axis=0) + random.normal(size=(len(ends) * 3, 3)) * 0.75
        crown = _clumps(centres, 3.9, centres - (0, 0, 5.5), random)
    else:
        halves = unit(np.cross(ways, random.normal(size=ways.shape))) * 1.5
        crown = _cards("twigs", ends - ways * 0.2, ways * 3, halves, ways)
    return together([*wood, crown])


@functools.cache
def far_tree(leafy: bool) -> Model:
    """Two crossed pictures, which pass for a tree in the fog."""
    halves = np.array([(5.4, 0, 0), (0, 5.4, 0)])
    up = np.tile(UP, (2, 1))
    return _cards("far_oak" if leafy else "far_tree", up * -0.3, up * 11.5, halves, up)


def hedge(line: Floats, seed: int) -> Model:
    """A lumpy hedge with sprigs standing out of it, along rows of x, y, z and height."""
    random = np.random.default_rng(seed)
    feet, heights = line[:, :3], line[:, 3]
    ahead = unit(np.gradient(feet, axis=0) * (1, 1, 0))
    # An extra ring, pinched shut, rounds off each end.
    feet = np.vstack([feet[0] - ahead[0] * _END, feet, feet[-1] + ahead[-1] * _END])
    ahead, heights = np.pad(ahead, ((1, 1), (0, 0)), "edge"), np.pad(heights, 1, "edge")
    widths = np.pad(np.full(len(line), HEDGE_WIDTH / 2), 1, constant_values=0.01)
    outline = np.array(
        [(-0.95, -0.2), (-1.06, 0.5), (-0.7, 0.94), (0.7, 0.94), (1.06, 0.5), (0.95, -0.2)]
    )
    right = np.cross(ahead, UP) * widths[:, None]
    grid = (
        feet[:, None]
        + right[:, None] * outline[:, :1]
        + UP * (heights[:, None] * outline[:, 1])[..., None]
    )
    grid[1:-1] += np.clip(random.normal(size=grid[1:-1].shape), -1, 1) * _LUMPS
    run = np.cumsum([0, *np.linalg.norm(np.diff(grid[:, 1], axis=0), axis=1)])
    uvs = np.stack(np.meshgrid(np.array([0, 0.75, 1.25, 1.7, 2.2, 2.95]), run / 2), axis=-1)
    body = sheet(Finish("hedge"), grid, uvs)

    count = len(line) * 6
    where = np.clip(random.uniform(0.3, len(feet) - 1.3, count), 0.6, len(feet) - 1.6)
    row, share = where.astype(int), (where % 1)[:, None]
    column = random.choice([1, 2, 2, 3, 3, 4], count)
    centres = grid[row, column] * (1 - share) + grid[row + 1, column] * share
    centres[:, 2] += random.uniform(-0.3, 0.12, count)
    return body + _clumps(
        centres, 1.25, centres - feet[row] * (1 - share) - feet[row + 1] * share, random
    )
