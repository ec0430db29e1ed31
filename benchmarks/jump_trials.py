"""A trial of jumping that the benchmark runs in full, and the tests in brief."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh
from flight_trials import STUCK_METRES, STUCK_SECONDS, TICK

import lurker

SPEED = 4.0
JUMPER = lurker.Profile(
    movement={"walk_speed": SPEED, "jump_height": 1.5, "jump_distance": 3, "drop_height": 6}
)
# From the feet, with y up: just over the highest step, the head, and four flanks at the waist.
ON_FOOT = np.array(
    [(0, 0.5, 0), (0, 1.7, 0), (0.2, 1, 0), (-0.2, 1, 0), (0, 1, 0.2), (0, 1, -0.2)], float
)
SOLES = np.array([0, 0.15, 0])  # in the air too. The mesh may lie a little under the true ground.


class Soak(NamedTuple):
    """How a run of random goals went. ``step`` is the mean, in seconds of processor time."""

    goals: int
    late: int
    crossings: int
    stuck: int
    jumps: int
    step: float


def _places(world: lurker.World, island: int) -> Iterator[np.ndarray]:
    """Random points, even by area, of the ground that a jumper can get to and back from."""
    nav = world.level.navmesh()
    corner = nav.islands[island].polygons[0][0]
    scout = world.spawn(JUMPER, at=nav.random_point(corner if island else None, seed=0))
    points = [point for _ in range(3000) if (point := scout.random_point(1e4))]
    world.despawn(scout)
    return itertools.cycle(np.array(points))


def soak(file: Path, count: int, seconds: float, island: int = 0, seed: int = 0) -> Soak:
    """Send jumpers from one random goal to the next, with Embree watching every tick.

    A goal is late after twice the time that its first path would take, and five seconds. A jumper
    is stuck if it has one goal and stays within half a metre of one place for five seconds.
    They start from an ``island``, counted from the largest.
    """
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    mesh, scene = trimesh.load(file, force="mesh", process=False), EmbreeScene()
    TriangleMesh(scene, np.asarray(mesh.vertices, np.float32), np.asarray(mesh.faces, np.int32))
    world = lurker.World(lurker.Level.from_triangles(mesh.vertices, mesh.faces), seed=seed)
    places = _places(world, island)
    enemies = [world.spawn(JUMPER, at=next(places)) for _ in range(count)]
    row_of, before = {enemy: row for row, enemy in enumerate(enemies)}, world.positions
    due, anchors, since = np.zeros(count), before.copy(), np.zeros(count)
    goals = late = crossings = jumps = 0
    stuck, waiting, aloft, spent = set(), list(enemies), set(), 0.0
    for tick in range(round(seconds / TICK)):
        now = tick * TICK
        for enemy in waiting:
            enemy.go_to(next(places))
            due[row_of[enemy]] = now + 2 * enemy.remaining_distance / SPEED + 5
            since[row_of[enemy]], goals = now, goals + 1
        start, flying = time.process_time(), [row for row in aloft if enemies[row].airborne]
        events = world.step(TICK)
        spent += time.process_time() - start
        started = {row_of[it.enemy] for it in events if isinstance(it, lurker.LinkStarted)}
        aloft = started | aloft - {row_of[it.enemy] for it in events if type(it) is lurker.Landed}
        overdue = np.flatnonzero(due < now).tolist()
        arrived = [event.enemy for event in events if isinstance(event, lurker.Arrived)]
        waiting = list(dict.fromkeys(arrived + [enemies[row] for row in overdue]))
        after = world.positions
        through = _crossings(scene, before, after, flying)
        away = np.linalg.norm(after - anchors, axis=1) > STUCK_METRES
        anchors[away], since[away], before = after[away], now, after
        late, crossings, jumps = late + len(overdue), crossings + len(through), jumps + len(started)
        stuck.update(np.flatnonzero(now - since > STUCK_SECONDS).tolist())
    return Soak(goals, late, crossings, len(stuck), jumps, spent * TICK / seconds)


def _crossings(scene, before: np.ndarray, after: np.ndarray, flying: list[int]) -> set[int]:
    """The bodies with a triangle across the step of one of their points."""
    rows = np.concatenate([np.tile(np.arange(len(before)), len(ON_FOOT)), flying]).astype(int)
    offsets = np.vstack([np.repeat(ON_FOOT, len(before), axis=0), np.tile(SOLES, (len(flying), 1))])
    lengths = np.linalg.norm(after - before, axis=1)[rows]
    rows, offsets, lengths = (each[lengths > 0] for each in (rows, offsets, lengths))
    starts, ways = before[rows] + offsets, (after - before)[rows] / lengths[:, None]
    starts, ways, lengths = (each.astype(np.float32) for each in (starts, ways, lengths))
    return set(rows[scene.run(starts, ways, dists=lengths, query="OCCLUDED") != -1].tolist())
