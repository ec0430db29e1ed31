"""The village as meshes, sorted into squares so that only what is near and in view is drawn."""

from __future__ import annotations

import enum
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tripod_attack._art import plants
from tripod_attack._art.backdrops import weediness
from tripod_attack._art.model import REPEAT, Mesh, Model, curve, sheet, slab_model, together, tube
from tripod_attack._art.props import LANDMARKS, prop_model
from tripod_attack._village import plan
from tripod_attack._village.ground import ease
from tripod_attack._village.plan import Floats, Plot, Prop, Spot
from tripod_attack._village.slabs import Finish, Role, Slab
from tripod_attack._village.village import BRACKEN_HEIGHT, Village


class Reach(enum.Enum):
    """From how far away a thing is worth drawing. ``BEYOND`` takes over where ``MIDDLE`` ends."""

    FAR = enum.auto()
    BEYOND = enum.auto()
    MIDDLE = enum.auto()
    NEAR = enum.auto()
    GRASS = enum.auto()

    @property
    def side(self) -> float:
        """The size of the squares that such things are gathered in."""
        return {Reach.FAR: 32.0, Reach.NEAR: 16.0, Reach.GRASS: 12.0}.get(self, 24.0)


Square = tuple[Reach, int, int]
_SLAB_REACH = {Role.DETAIL: Reach.NEAR, Role.TRIM: Reach.MIDDLE}
_WIRE = Finish("plain", (0.1, 0.1, 0.1))


def _square(reach: Reach, at: Spot) -> Square:
    return reach, int(at[0] // reach.side), int(at[1] // reach.side)


def build_scenery(village: Village) -> dict[Square, Model]:
    """All that stands still, by square."""
    squares: dict[Square, list[Model]] = defaultdict(list)
    walls: dict[Square, list[Slab]] = defaultdict(list)
    for slab in village.slabs:
        if slab.finish:
            walls[_square(_SLAB_REACH.get(slab.role, Reach.FAR), slab.a)].append(slab)
    for key, slabs in walls.items():
        squares[key].append(slab_model(slabs))
    for reach, at, model in _objects(village):
        squares[_square(reach, at)].append(model)
    for reach, whole in _expanses(village):
        for key, mesh in _cut_up(whole, reach).items():
            squares[key].append(Model([mesh]))
    return {key: together(models) for key, models in squares.items()}


def _objects(village: Village) -> Iterator[tuple[Reach, Spot, Model]]:
    """The things that belong to one place."""
    for plot in (*plan.HOUSES, plan.CHURCH):
        yield Reach.NEAR, plot[:2], _floor(plot, village.ground.height(plot.x, plot.y))
    for seed, prop in enumerate(village.props):
        if prop.kind == "bracken":
            yield Reach.MIDDLE, prop[1:3], _bracken(prop, seed, village)
            continue
        if prop.kind in ("oak", "dead_tree"):
            leafy = prop.kind == "oak"
            models = {Reach.MIDDLE: _tree(seed % 6, leafy), Reach.BEYOND: plants.far_tree(leafy)}
        else:
            models = {Reach.FAR if prop.kind in LANDMARKS else Reach.NEAR: prop_model(prop.kind)}
        for reach, model in models.items():
            placed = model.scaled(prop.size).turned(prop.turn).at(prop.x, prop.y, prop.z or 0.0)
            yield reach, prop[1:3], placed
    for (a, b), side in itertools.product(village.wires, (-0.6, 0.6)):
        sag = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2 - 1.8 - side
        yield Reach.NEAR, sag[:2], tube(_WIRE, curve(a, sag, b), 0.018, 3).at(side, 0, 0)


def _expanses(village: Village) -> Iterator[tuple[Reach, Mesh]]:
    """The things that run through many squares."""
    grid = village.ground.points
    yield Reach.FAR, sheet(Finish("ground"), grid, grid[..., :2] / 3.2).meshes[0]
    for seed, line in enumerate(village.hedges):
        yield from zip((Reach.FAR, Reach.NEAR), plants.hedge(line, seed).meshes, strict=True)
    for reach, model in _undergrowth(village):
        yield reach, model.meshes[0]


def _cut_up(mesh: Mesh, reach: Reach) -> dict[Square, Mesh]:
    # Triangles come in pairs, and a pair stays together so that no plant is ever half drawn.
    cells = (mesh.points[mesh.triangles[::2, 0], :2] // reach.side).astype(int).repeat(2, axis=0)
    pieces = {}
    for column, row in np.unique(cells, axis=0).tolist():
        chosen = mesh.triangles[(cells[:, 0] == column) & (cells[:, 1] == row)]
        used, triangles = np.unique(chosen, return_inverse=True)
        kept = mesh.points[used], mesh.normals[used], mesh.uvs[used], mesh.colours[used]
        pieces[reach, column, row] = Mesh(mesh.texture, *kept, triangles.reshape(-1, 3))
    return pieces


def _floor(plot: Plot, height: float) -> Model:
    along, out = np.meshgrid(
        *(np.linspace(-side / 2, side / 2, round(side / 1.2)) for side in (plot.width, plot.depth))
    )
    grid = np.stack([along, out, np.full_like(along, height + 0.04)], axis=-1)
    flagged = plot is plan.CHURCH
    finish = Finish("stone", (0.9, 0.9, 0.9)) if flagged else Finish("wood")
    boards = sheet(finish, grid, grid[..., :2] / REPEAT / (2 if flagged else 1))
    return boards.turned(plot.facing - 90).at(plot.x, plot.y, 0)


@functools.cache
def _tree(variety: int, leafy: bool) -> Model:
    return plants.tree(variety, leafy=leafy)


def _bracken(prop: Prop, seed: int, village: Village) -> Model:
    spots = np.random.default_rng(seed).uniform(-1, 1, (round(8 * prop.size**2), 2)) * prop.size
    angle = np.radians(prop.turn)
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    roots = village.ground.drape(spots @ turn + (prop.x, prop.y))
    return plants.tufts("fern", roots, 1.6, BRACKEN_HEIGHT + 0.15, seed)


def _undergrowth(village: Village) -> list[tuple[Reach, Model]]:
    random = np.random.default_rng(5)
    spots = random.uniform(-1, 1, (42000, 2)) * (plan.HALF_WIDTH, plan.HALF_LENGTH)
    x, y = spots.T
    bare = plan.line_gap(tuple(lane[::3] for lane in (*plan.LANES, plan.RING)), x, y) < 2.7
    for plot in plan.PLOTS:
        bare |= plot.gap(x, y) < 0.7
    weedy = random.random(len(x)) < weediness(x, y) ** 2 * 0.42
    green = (plan.CRATER.share(x, y) > 1.5) & (plan.HOLLOW.share(x, y) > 0.95) & ~weedy
    weed = plants.tufts("weed", village.ground.drape(spots[weedy & ~bare]), 1.25, 0.95, 1)
    grass = plants.tufts("grass", village.ground.drape(spots[green & ~bare]), 1.1, 0.5, 2)
    return [(Reach.NEAR, weed.glowing(0.035)), (Reach.GRASS, grass)]


def baked_light(village: Village, points: Floats, normals: Floats) -> Floats:
    """For each point, how much firelight reaches it and how much of the sky it sees."""
    fire, open_sky = np.zeros(len(points)), np.ones(len(points))
    lifted = points + normals * 0.12
    middle = points.mean(axis=0).tolist()
    spread = np.linalg.norm(points - middle, axis=1).max()
    for flame in village.flames:
        if math.dist(flame.at, middle) > flame.reach + spread:
            continue
        source = np.add(flame.at, (0, 0, 0.1 + flame.size * 0.45))
        distance = np.linalg.norm(source - points, axis=1)
        near = np.flatnonzero(distance < flame.reach)
        if not len(near):
            continue
        facing = ((source - points[near]) * normals[near]).sum(axis=1) / (distance[near] + 1e-6)
        seen = village.level.lines_of_sight(lifted[near], np.tile(source, (len(near), 1)))
        falloff = (1 - distance[near] / flame.reach) ** 2 * (0.55 + 0.45 * min(flame.size, 3))
        fire[near] += falloff * (0.25 + 0.75 * np.clip(facing, 0, 1)) * np.where(seen, 1, 0.14)
    for plot in plan.PLOTS:
        if math.dist(middle[:2], plot[:2]) < spread + plot.width:
            above = points[:, 2] - village.ground.height(plot.x, plot.y)
            indoors = (plot.gap(lifted[:, 0], lifted[:, 1]) < -0.1) & (above < 8)
            open_sky[indoors & ((normals[:, 2] < 0.3) | (above < 3.7))] = 0.62
            foot = (plot.gap(points[:, 0], points[:, 1]) < 0.5) & (abs(normals[:, 2]) < 0.3)
            open_sky[foot] *= 0.55 + 0.45 * ease(-0.5, 1.7, above[foot])
    return np.stack([fire, open_sky], axis=1)
