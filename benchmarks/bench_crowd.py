"""Movement alone: ten minutes of 140 enemies on real 3D levels, and the cost of an order."""

from __future__ import annotations

from report import Row, best_seconds, real_level
from roaming import roam

import lurker

_COUNT, _SECONDS = 140, 600


def measure() -> list[Row]:
    rows = [_orders()]
    for name in ("dungeon.obj", "zdm2.glb"):
        level = lurker.load_level(real_level(f"meshes/{name}"))
        for radius in (0.3, 0.6):
            body = {"radius": radius, "height": 2.0, "climb": 0.8}
            profile = lurker.Profile().replace(body=body, movement={"walk_speed": 3.5})
            goals, prompt, stuck, off_mesh, off_ground = roam(level, profile, _COUNT, _SECONDS)
            work = f"{_COUNT} enemies of radius {radius} on {name}, for ten minutes"
            off = off_mesh + off_ground
            rows += [
                Row(
                    f"{work}: goals in time",
                    f"{prompt:.2%} of {goals:,}",
                    "",
                    "99%",
                    prompt >= 0.99,
                ),
                Row(f"{work}: most stuck at once", f"{stuck:.1%}", "", "under 1%", stuck < 0.01),
                Row(f"{work}: times off the mesh or the ground", str(off), "", "0", off == 0),
            ]
    return rows


def _orders() -> Row:
    world = lurker.World(lurker.Level.from_grid(["." * 10] * 10))
    enemy = world.spawn(lurker.Profile(), (1, 1))
    seconds = best_seconds(lambda: [enemy.go_to((8.0, 8.0)) for _ in range(10_000)]) / 10_000
    return Row("One `enemy.go_to`", f"{seconds * 1e6:.1f} µs")
