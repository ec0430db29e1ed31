"""What stalkers cost: 100 searching in 10 groups, by day and by lamplight, and `explain`."""

from __future__ import annotations

import time

import numpy as np
from report import Row, best_seconds, real_level, show

import lurker

LEVELS = ("grids/den520d.map", "meshes/dungeon.obj")
GROUPS, MEMBERS = 10, 10
SECONDS = 20
LIGHTS = 40
GOAL = 2e-3


def searching(level: lurker.Level, night: bool) -> lurker.World:
    """Each group has been told of a target of its own, which is now nowhere to be found."""
    world = lurker.World(level, seed=1)
    profile = lurker.Profile.preset("stalker")
    nav = level.navmesh(profile)
    if night:
        world.ambient_light = 0.15
        profile = profile.replace(searchlight={"range": 15})
        above = np.eye(3)["xyz".index(level.up)] * 1.5 if level.up else 0.0
        for at in nav.random_points(LIGHTS, seed=2):
            world.add_light(at + above, 8)
    beyond = np.add(level.bounds[1], 100.0)
    for group, at in enumerate(nav.random_points(GROUPS, seed=3)):
        target = world.add_target(at, footsteps=False)
        for post in nav.random_points(MEMBERS, at, 8, seed=group):
            world.spawn(profile, post, target=target, group=f"group {group}")
        target.warp(beyond)
    for _ in range(15):
        if any(enemy.state != "search" for enemy in world.enemies):
            world.run(1)
    return world


def _steps(name: str, night: bool) -> Row:
    world, times, fewest = (
        searching(lurker.load_level(real_level(name)), night),
        [],
        GROUPS * MEMBERS,
    )
    for _ in range(SECONDS * 60):
        began = time.thread_time()
        world.step(1 / 60)
        times.append(time.thread_time() - began)
        fewest = min(fewest, sum(enemy.state == "search" for enemy in world.enemies))
    mean, slow = float(np.mean(times)), float(np.percentile(times, 99))
    light = f"at night, with {len(world.lights)} lights" if night else "by day"
    return Row(
        f"{GROUPS * MEMBERS} stalkers in {GROUPS} groups on {name.split('/')[1]} {light}, "
        f"{fewest} or more in `search` throughout",
        f"{mean * 1e3:.2f} ms a step (99% under {slow * 1e3:.2f} ms)",
        goal=f"{GOAL * 1e3:g} ms",
        met=mean < GOAL,
    )


def _explaining(preset: str) -> Row:
    world = lurker.World(lurker.Level.from_grid(["." * 20] * 20))
    enemy, target = world.spawn(preset, (2, 2)), world.add_target((10, 2))
    seconds = best_seconds(lambda: [enemy.explain(target) for _ in range(200)]) / 200
    return Row(f"`explain` for a {preset}", f"{seconds * 1e6:.0f} µs")


def measure() -> list[Row]:
    """Steps of 1/60 s, brains and walking included."""
    rows = [_steps(name, night) for name in LEVELS for night in (False, True)]
    return [*rows, _explaining("guard"), _explaining("stalker")]


if __name__ == "__main__":
    show(measure())
