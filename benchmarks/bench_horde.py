"""Complete enemies, with senses and brains, beside peers that only move."""

from __future__ import annotations

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import shapely
from horde import HUNTING, RADIUS, TICK, Horde, Run, ms, race, watch
from recast import library
from report import Row, UnavailableError, real_level

import lurker
from lurker.levels._level import geometry_of
from lurker.simulation.api._handle import systems_of
from lurker.simulation.core._entities import entity_of

_PEER_SPEED = 2.5  # between the horde's walking and its running
_ZOMBIES = 2000


def measure() -> list[Row]:
    library()
    rows = [*_small(), *_horde(1000, 5), *_horde(10_000, 6), *_zombies()]
    return rows + _growth()


def _small() -> list[Row]:
    few, guards = Horde(30), Horde(1000, kinds=["guard"])
    small = watch(few.world, few.move_targets, sample=False).mean
    large = watch(guards.world, guards.move_targets, sample=False).mean
    return [
        Row("A step of 30 enemies", ms(small), "", "under 0.2 ms", small < 0.2e-3),
        Row("A step of 1,000 guards", ms(large), "", "under 3 ms", large < 3e-3),
    ]


def _horde(count: int, factor: int) -> list[Row]:
    horde, name, hunting = Horde(count), f"The horde at {count:,}", []

    def between() -> None:
        horde.move_targets()
        if round(horde.world.time / TICK) % 120 == 119:
            hunting.append(np.mean([each.state in HUNTING for each in horde.world.enemies]))

    ours, peer = race(horde.world, between, horde.floor, _PEER_SPEED)
    slowest = _reaction(horde)
    rows = _beside_detour(name, ours, peer, factor)
    rows += [
        Row(f"{name}: p99 / median", f"{ours.spike:.2f}", "", "1.5 at most", ours.spike <= 1.5),
        Row(f"{name}: hunting", f"{min(hunting):.0%} or more", "", "10%", min(hunting) >= 0.1),
        Row(f"{name}: slowest reaction", f"{slowest:.2f} s", "", "0.25 s at most", slowest <= 0.25),
    ]
    if count >= 10_000:
        rows.append(_beside_rvo(name, ours))
        shared = Horde(count, threads=2)
        threaded = watch(shared.world, shared.move_targets, sample=False)
        rows.append(Row(f"{name}, on two threads", ms(threaded.mean)))
    return rows


def _beside_detour(name: str, ours: Run, peer: Run, factor: int) -> list[Row]:
    ratio = peer.mean / ours.mean
    speed = f"DetourCrowd {ms(peer.mean)} ({ratio:.1f} ×)"
    rows = [Row(f"{name}: a step", ms(ours.mean), speed, f"{factor} × faster", ratio >= factor)]
    for what, mine, theirs in [
        ("overlapping", ours.overlap, peer.overlap),
        ("stuck", ours.stuck, peer.stuck),
    ]:
        row = Row(f"{name}: {what}", f"{mine:.2%}", f"DetourCrowd {theirs:.2%}", "no worse")
        rows.append(row._replace(met=mine <= theirs))
    return rows


def _reaction(horde: Horde) -> float:
    """The longest that a calm enemy takes to hunt a silent target held in plain view."""
    world, slowest = horde.world, 0.0
    decoy = world.add_target((0, 0), footsteps=False)

    def ahead_of(enemy: lurker.Enemy) -> np.ndarray:
        return np.add(enemy.position, np.multiply(enemy.facing, 2.5))

    for enemy in world.enemies[:: len(world.enemies) // 100 + 1]:
        began = world.time
        while enemy.state not in HUNTING and world.time - began < 2:
            if not world.line_of_sight(enemy.position, ahead_of(enemy)):
                break
            decoy.warp(ahead_of(enemy))
            horde.move_targets()
            world.step(TICK)
            slowest = max(slowest, world.time - began)
    return slowest


def _beside_rvo(name: str, ours: Run) -> Row:
    """pyrvo's step alone, with no walls: setting its velocities from Python is not timed."""
    try:
        import pyrvo
    except ImportError:
        return Row(name, "", "pyrvo is missing: pip install --no-deps pyrvo")
    peer = pyrvo.RVOSimulator(TICK, 12 * RADIUS, 6, 1.5, 1.5, RADIUS, _PEER_SPEED)
    for place in ours.places[0].tolist():
        peer.add_agent(place)
    steps = []
    for goals in ours.goals[:16]:
        for agent, goal in enumerate(goals):
            at = peer.get_agent_position(agent)
            way = goal - (at.x, at.y)
            peer.set_agent_pref_velocity(
                agent, (way * _PEER_SPEED / max(np.hypot(*way), 1)).tolist()
            )
        for _ in range(15):
            began = time.perf_counter()
            peer.do_step()
            steps.append(time.perf_counter() - began)
    theirs = float(np.mean(steps[120:]))
    text = f"pyrvo {ms(theirs)} ({theirs / ours.mean:.1f} ×)"
    return Row(f"{name}: a step", ms(ours.mean), text, "no slower", ours.mean <= theirs)


def _zombies() -> list[Row]:
    name = f"{_ZOMBIES:,} zombies chasing on den520d"
    try:
        level = lurker.load_level(real_level("grids/den520d.map"))
    except UnavailableError as error:
        return [Row(name, f"not measured: {error}")]
    profile = lurker.Profile.preset("zombie").replace(memory={"relentless": True})
    nav, world = level.navmesh(profile), lurker.World(level)
    start, end, *places = nav.random_points(_ZOMBIES + 2, seed=1).tolist()
    flight = shapely.LineString(nav.path(start, end).points)
    target = world.add_target(start)
    for place in places:
        world.spawn(profile, place, target=target)
    unrouted, routed_at = set(world.enemies), []

    def between() -> None:
        target.position = flight.interpolate(2.0 * world.time).coords[0]
        if unrouted:
            started = {each for each in unrouted if each.state == "attack" or _is_chasing(each)}
            unrouted.difference_update(started)
            routed_at.append(world.time)

    floor = shapely.transform(
        geometry_of(level).shape.floor, lambda points: points + geometry_of(level).frame.origin[:2]
    )
    rows = _beside_detour(name, *race(world, between, floor, profile.movement.run_speed), 4)
    last = routed_at[-1]
    return [*rows, Row(f"{name}: all have a route", f"{last:.2f} s", "", "0.5 s", last <= 0.5)]


def _is_chasing(enemy: lurker.Enemy) -> bool:
    """Personal space moves a body too, so a velocity is not proof of a route."""
    routed = systems_of(enemy).movement.crowd._walker.routed
    return enemy.state in HUNTING and bool(routed[entity_of(enemy).slot])


def _weigh(count: int) -> tuple[float, int]:
    """A step's seconds, and the bytes that the level and the world add to a process."""
    import psutil

    Horde(30).world.run(1)
    before = psutil.Process().memory_info().rss
    horde = Horde(count)
    run = watch(horde.world, horde.move_targets, sample=False)
    return run.mean, psutil.Process().memory_info().rss - before


def _growth() -> list[Row]:
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        (short, light), (long, heavy) = pool.map(_weigh, [10_000, 100_000])
    name, each = "From 10,000 to 100,000 enemies", heavy / 100_000 / 1024
    times = f"{long / short:.1f} × ({ms(short)} to {ms(long)})"
    return [
        Row(f"{name}: time", times, "", "12 × at most", long <= 12 * short),
        Row(f"{name}: memory", f"{heavy / light:.1f} ×", "", "12 × at most", heavy <= 12 * light),
        Row("Memory for each of 100,000 enemies", f"{each:.1f} KB", "", "under 4 KB", each < 4),
    ]
