"""The village as meshes, sorted into squares so that only what is near and in view is drawn."""

from __future__ import annotations

import enum
import functools
import itertools
import math
from collections import defaultdict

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
    """How far away a thing is still worth drawing, and the side of the squares that it goes in."""

    FAR = 40.0
    NEAR = 20.0
    GRASS = 16.0


Square = tuple[Reach, int, int]


def build_scenery(village: Village) -> dict[Square, Model]:
    """All that stands still, by square."""
    squares: dict[Square, list[Model]] = defaultdict(list)

    def square(reach: Reach, at: Spot) -> Square:
        return reach, int(at[0] // reach.value), int(at[1] // reach.value)

    def add(reach: Reach, model: Model) -> None:
        x, y, _ = model.meshes[0].points.mean(axis=0)
        squares[square(reach, (x, y))].append(model)

    grid = village.ground.points
    whole = sheet(Finish("ground"), grid, grid[..., :2] / 3.2).meshes[0]
    for key, mesh in _cut_up(whole, Reach.FAR).items():
        squares[key].append(Model([mesh]))
    walls: dict[Square, list[Slab]] = defaultdict(list)
    for slab in village.slabs:
        if slab.finish:
            walls[square(Reach.NEAR if slab.role is Role.DETAIL else Reach.FAR, slab.a)].append(
                slab
            )
    for key, slabs in walls.items():
        squares[key].append(slab_model(slabs))
    for plot in (*plan.HOUSES, plan.CHURCH):
        add(Reach.FAR, _floor(plot, village.ground.height(plot.x, plot.y)))
    for seed, prop in enumerate(village.props):
        far = prop.kind in LANDMARKS or prop.kind in ("oak", "dead_tree")
        add(Reach.FAR if far else Reach.NEAR, _placed(prop, seed, village))
    for seed, line in enumerate(village.hedges):
        body, sprigs = plants.hedge(line, seed).meshes
        for reach, part in ((Reach.FAR, body), (Reach.NEAR, sprigs)):
            for key, mesh in _cut_up(part, reach).items():
                squares[key].append(Model([mesh]))
    for (a, b), side in itertools.product(village.wires, (-0.6, 0.6)):
        sag = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2 - 1.8 - side
        add(
            Reach.NEAR,
            tube(Finish("plain", (0.1, 0.1, 0.1)), curve(a, sag, b), 0.018, 3).at(side, 0, 0),
        )
    for reach, model in _undergrowth(village):
        for key, mesh in _cut_up(model.meshes[0], reach).items():
            squares[key].append(Model([mesh]))
    return {key: together(models) for key, models in squares.items()}


def _cut_up(mesh: Mesh, reach: Reach) -> dict[Square, Mesh]:
    # Triangles come in pairs, and a pair stays together so that no plant is ever half drawn.
    cells = (mesh.points[mesh.triangles[::2, 0], :2] // reach.value).astype(int).repeat(2, axis=0)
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


def _placed(prop: Prop, seed: int, village: Village) -> Model:
    if prop.kind == "bracken":
        spots = np.random.default_rng(seed).uniform(-1, 1, (round(9 * prop.size**2), 2)) * prop.size
        angle = np.radians(prop.turn)
        turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
        roots = village.ground.drape(spots @ turn + (prop.x, prop.y))
        return plants.tufts("fern", roots, 1.6, BRACKEN_HEIGHT + 0.1, seed)
    is_tree = prop.kind in ("oak", "dead_tree")
    model = _tree(seed % 6, prop.kind == "oak") if is_tree else prop_model(prop.kind)
    return model.scaled(prop.size).turned(prop.turn).at(prop.x, prop.y, prop.z or 0.0)


def _undergrowth(village: Village) -> list[tuple[Reach, Model]]:
    random = np.random.default_rng(5)
    spots = random.uniform(-1, 1, (42000, 2)) * (plan.HALF_WIDTH, plan.HALF_LENGTH)
    x, y = spots.T
    bare = plan.line_gap(tuple(lane[::3] for lane in (*plan.LANES, plan.RING)), x, y) < 2.7
    for plot in plan.PLOTS:
        bare |= plot.gap(x, y) < 0.7
    weedy = random.random(len(x)) < weediness(x, y) ** 2 * 0.55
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
