"""The horde: a world of complete enemies at any size, and how to watch it and its peers."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from recast import DetourCrowd, Recast
from roaming import STUCK_METRES, STUCK_SECONDS

import lurker
from lurker.brains import condition, selector, sequence, state
from lurker.enemies import hunt, idle, wander

TICK = 1 / 60
WARM_UP, MEASURED = 120, 600
RADIUS = 0.3
HUNTING = {"chase", "attack", "investigate", "search"}

_BLOCK, _BOX = 16.0, 4.0
_ORBIT, _TARGET_SPEED = 6.0, 4.0
_SAMPLE, _TURN = 15, 60  # ticks
_THERE = 2.0  # metres from its goal within which a body is not counted as wanting to move


@condition
def is_wounded(enemy: lurker.Enemy) -> bool:
    return enemy.health < 30


OWN_TREE = selector(
    sequence(is_wounded, state("idle")),
    hunt,
    sequence(state("wander", wander), state("idle", idle), memory=True),
)


def square(x: float, y: float, half: float) -> list[tuple[float, float]]:
    """The corners of a square, round its centre."""
    return [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]


class Horde:
    """10 m² for each enemy, a 4 m box in each 16 m square, and a noisy target for each 200."""

    def __init__(
        self,
        count: int,
        kinds: Sequence[str] = ("guard", "roamer", "zombie", "own"),
        threads: int = 1,
    ) -> None:
        side, chance = math.sqrt(10 * count), np.random.default_rng(1)
        middles = np.arange(_BLOCK / 2, side - _BOX, _BLOCK)
        centres = np.array([(x, y) for x in middles for y in middles])
        outline, boxes = (
            square(side / 2, side / 2, side / 2),
            [square(*c, _BOX / 2) for c in centres],
        )
        self.floor = shapely.Polygon(outline, boxes)
        self.level = lurker.Level.from_polygons(outline, boxes)
        self.world = world = lurker.World(self.level, brains={"own": OWN_TREE}, threads=threads)

        roomy = centres[(centres + _ORBIT < side - 1).all(axis=1)]
        self._orbits = chance.choice(roomy, max(count // 200, 1), replace=False).tolist()
        self.targets = [world.add_target((x + _ORBIT, y)) for x, y in self._orbits]
        nav, own = self.level.navmesh(radius=RADIUS), lurker.Profile().replace(brain="own")
        for number, place in enumerate(nav.random_points(count, seed=1).tolist()):
            kind, route = kinds[number % len(kinds)], None
            if kind == "guard":
                route = nav.random_points(4, place, 15.0, seed=number).tolist()
            turn = chance.uniform(0, math.tau)
            facing = math.cos(turn), math.sin(turn)
            world.spawn(own if kind == "own" else kind, place, route=route, facing=facing)

    def move_targets(self) -> None:
        """Each runs round and round its box."""
        turn = self.world.time * _TARGET_SPEED / _ORBIT
        for target, (x, y) in zip(self.targets, self._orbits, strict=True):
            target.position = x + _ORBIT * math.cos(turn), y + _ORBIT * math.sin(turn)


class Run(NamedTuple):
    """The seconds of each measured step, and positions and goals four times a second."""

    steps: np.ndarray
    places: np.ndarray
    goals: np.ndarray

    @property
    def mean(self) -> float:
        return float(np.mean(self.steps))

    @property
    def median(self) -> float:
        return float(np.median(self.steps))

    @property
    def spike(self) -> float:
        """The 99th percentile over the median."""
        return float(np.percentile(self.steps, 99)) / self.median

    @property
    def overlap(self) -> float:
        """The mean share of bodies that are more than a tenth of their width into another."""
        shares = []
        for places in self.places[WARM_UP // _SAMPLE :: 4]:
            points = shapely.points(places)
            near, _ = shapely.STRtree(points).query(points, "dwithin", 1.8 * RADIUS)
            shares.append(np.mean(np.bincount(near) > 1))
        return float(np.mean(shares))

    @property
    def stuck(self) -> float:
        """The mean share that had somewhere to go for 3 s, and moved under 0.5 m in that time."""
        span = round(STUCK_SECONDS / TICK / _SAMPLE)
        wanting = np.linalg.norm(self.goals - self.places, axis=2) > _THERE
        shares = []
        for first in range(WARM_UP // _SAMPLE, len(self.places) - span):
            window = slice(first, first + span + 1)
            strayed = np.linalg.norm(self.places[window] - self.places[first], axis=2).max(axis=0)
            shares.append(np.mean(wanting[window].all(axis=0) & (strayed < STUCK_METRES)))
        return float(np.mean(shares))


class _Log:
    """A `Run` in the making."""

    def __init__(self) -> None:
        self.steps: list[float] = []
        self.places: list[np.ndarray] = []
        self.goals: list[np.ndarray] = []

    def time(self, step: Callable[[float], object]) -> None:
        began = time.perf_counter()
        step(TICK)
        self.steps.append(time.perf_counter() - began)

    def run(self) -> Run:
        return Run(np.array(self.steps[WARM_UP:]), np.array(self.places), np.array(self.goals))


def watch(world: lurker.World, between: Callable[[], None], sample: bool = True) -> Run:
    """Time the whole of ``world.step``: 10 s, after 2 s."""
    log = _Log()
    for _ in _play(world, between, log, sample):
        pass
    return log.run()


def race(
    world: lurker.World, between: Callable[[], None], floor: shapely.Geometry, speed: float
) -> tuple[Run, Run]:
    """`watch` a world and DetourCrowd by turns of a second, so that both meet the same noise."""
    ours, theirs = _Log(), _Log()
    for _ in zip(
        _play(world, between, ours, True), _follow(floor, ours, speed, theirs), strict=True
    ):
        pass
    return ours.run(), theirs.run()


def _play(
    world: lurker.World, between: Callable[[], None], log: _Log, sample: bool
) -> Iterator[None]:
    for tick in range(WARM_UP + MEASURED):
        between()
        if sample and tick % _SAMPLE == 0:
            log.places.append(world.positions)
            log.goals.append(np.array([it.destination or it.position for it in world.enemies]))
        log.time(world.step)
        if tick % _TURN == _TURN - 1:
            yield


def _follow(floor: shapely.Geometry, ours: _Log, speed: float, log: _Log) -> Iterator[None]:
    """DetourCrowd at its cheapest avoidance, sent where Lurker's brains sent their bodies.

    Only its update is timed, and a goal is sent again only once it has moved by a metre.
    """
    mesh = Recast.from_floor(floor, radius=RADIUS, cell=RADIUS / 2)
    crowd = DetourCrowd(mesh, ours.places[0], radius=RADIUS, speed=speed, quality=0)
    sent = ours.places[0].copy()
    for tick in range(WARM_UP + MEASURED):
        if tick % _SAMPLE == 0:
            wanted = ours.goals[tick // _SAMPLE]
            moved = np.flatnonzero(np.linalg.norm(wanted - sent, axis=1) > 1.0)
            sent[moved] = wanted[moved]
            crowd.go_to(sent[moved], moved)
            log.places.append(crowd.state()[0][:, ::2])
            log.goals.append(sent.copy())
        log.time(crowd.step)
        if tick % _TURN == _TURN - 1:
            yield


def ms(seconds: float) -> str:
    """A time, to three figures."""
    return f"{seconds * 1000:.3g} ms"
