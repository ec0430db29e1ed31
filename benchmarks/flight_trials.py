"""Trials of flight that the benchmark runs in full, and the tests in brief."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh

import lurker

TICK = 1 / 60
SPEED, RADIUS = 4.0, 0.3
FLIER = lurker.Profile(
    body={"radius": RADIUS, "height": 2 * RADIUS},
    movement={"flies": True, "walk_speed": SPEED, "fly_height": 2.0},
)
IN_VOXELS = lurker.Profile(body={"radius": 0.25, "height": 0.5}, movement={"flies": True})
STUCK_SECONDS, STUCK_METRES = 5.0, 0.5


class Soak(NamedTuple):
    """How a run of random goals went."""

    goals: int
    late: int
    crossings: int
    stuck: int


def read_voxels(file: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A Moving AI map, and its queries' first voxels, last voxels and optimal lengths."""
    first, *rest = file.read_text().splitlines()
    solid = np.zeros([int(size) for size in first.split()[1:]], bool)
    solid[tuple(np.loadtxt(rest, int).T)] = True
    queries = np.loadtxt(file.with_suffix(".tsv"), skiprows=1)
    return solid, queries[:, :3].astype(int), queries[:, 3:6].astype(int), queries[:, 6]


def touches_solid(solid: np.ndarray, path: lurker.Path) -> bool:
    """Whether a body of IN_VOXELS is ever in a solid voxel, by 26 points on its surface."""
    points = np.array(path.points)
    line = np.concatenate(
        [
            np.linspace(a, b, int(np.linalg.norm(b - a) * 50) + 2)
            for a, b in itertools.pairwise(points)
        ]
    )
    ways = np.array([way for way in itertools.product((-1, 0, 1), repeat=3) if any(way)])
    skin = 0.25 * ways / np.linalg.norm(ways, axis=1, keepdims=True) + (0, 0, 0.25)
    voxels = np.floor(line[:, None] + skin).astype(int).reshape(-1, 3)
    outside = ((voxels < 0) | (voxels >= solid.shape)).any()
    return bool(outside or solid[tuple(voxels.T)].any())


def places_in_the_air(level: lurker.Level, count: int) -> np.ndarray:
    """Points up to 1.1 m over a walker's largest floor, so a flier can reach them all."""
    nav, random = level.navmesh(), np.random.default_rng(0)
    trial = nav.random_points(30, seed=0)
    home = max(trial, key=lambda start: nav.paths([start] * len(trial), trial).complete.sum())
    points = nav.random_points(count, home, seed=1)
    points[:, 1] += random.uniform(0.3, 1.1, count)
    return points


def soak(file: Path, fliers: int, seconds: float) -> Soak:
    """Send fliers from one random goal to the next, with Embree watching every tick.

    A goal is late after twice the time that its first path would take, and five seconds. A flier
    is stuck if it has one goal and stays within half a metre of one place for five seconds.
    """
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    mesh, scene = trimesh.load(file, force="mesh", process=False), EmbreeScene()
    TriangleMesh(scene, np.asarray(mesh.vertices, np.float32), np.asarray(mesh.faces, np.int32))
    level = lurker.Level.from_triangles(mesh.vertices, mesh.faces)
    world, places = lurker.World(level), itertools.cycle(places_in_the_air(level, 20_000))
    enemies = [world.spawn(FLIER, at=next(places)) for _ in range(fliers)]
    row_of = {enemy: row for row, enemy in enumerate(enemies)}
    before = np.array(world.positions)
    due, anchors, since = np.zeros(fliers), before.copy(), np.zeros(fliers)
    goals = late = crossings = 0
    stuck, waiting = set(), list(enemies)
    for tick in range(round(seconds / TICK)):
        now = tick * TICK
        for enemy in waiting:
            enemy.go_to(next(places))
            due[row_of[enemy]] = now + 2 * enemy.remaining_distance / SPEED + 5
            since[row_of[enemy]], goals = now, goals + 1
        waiting = [event.enemy for event in world.step(TICK) if isinstance(event, lurker.Arrived)]
        overdue = [enemies[row] for row in np.flatnonzero(due < now)]
        late, waiting = late + len(overdue), list(dict.fromkeys(waiting + overdue))
        after = np.array(world.positions)
        crossings += _crossings(scene, before, after)
        away = np.linalg.norm(after - anchors, axis=1) > STUCK_METRES
        anchors[away], since[away], before = after[away], now, after
        stuck.update(np.flatnonzero(now - since > STUCK_SECONDS).tolist())
    return Soak(goals, late, crossings, len(stuck))


def _crossings(scene, before: np.ndarray, after: np.ndarray) -> int:
    """How many bodies had a triangle across the step of their feet, or across an axis."""
    centres = after + np.array([0, RADIUS, 0])
    starts = np.concatenate([before, *(centres - RADIUS * axis for axis in np.eye(3))])
    ends = np.concatenate([after, *(centres + RADIUS * axis for axis in np.eye(3))])
    lengths = np.linalg.norm(ends - starts, axis=1)
    moved = lengths > 0
    ways = ((ends - starts)[moved] / lengths[moved, None]).astype(np.float32)
    dists = lengths[moved].astype(np.float32)
    hits = scene.run(starts[moved].astype(np.float32), ways, dists=dists, query="OCCLUDED")
    return int((hits != -1).sum())
