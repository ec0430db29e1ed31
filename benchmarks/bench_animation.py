"""What a game pays in each frame to read its enemies for drawing."""

from __future__ import annotations

import statistics
from collections.abc import Callable

from report import Row, best_seconds

import lurker

_COUNT, _FRAMES = 1000, 200
_FRAME = 1 / 59  # so that every frame has a new tick, and falls between two


def measure() -> list[Row]:
    world = lurker.World(lurker.Level.from_grid(["." * 80] * 80))
    player = world.add_target((70, 70))
    for number in range(_COUNT):
        world.spawn("zombie", (2 + number % 32 * 1.5, 2 + number // 32 * 1.5), target=player)

    def milliseconds(read: Callable[[], object]) -> float:
        """The median of the first reading after each step."""
        times = []
        for _ in range(_FRAMES):
            world.step(_FRAME)
            times.append(best_seconds(read, repeats=1))
        return 1000 * statistics.median(times)

    batch = milliseconds(lambda: (world.positions, world.facings, world.states))
    activities = milliseconds(lambda: world.activities)
    singly = milliseconds(lambda: [(it.activity, it.direction(8)) for it in world.enemies])
    work = f"{_COUNT:,} enemies"
    return [
        Row(f"{work}: positions, facings and states", f"{batch:.2f} ms", "", "0.3 ms", batch < 0.3),
        Row(f"{work}: `world.activities`", f"{activities:.2f} ms"),
        Row(f"{work}: `activity` and `direction`, one by one", f"{singly:.2f} ms"),
    ]
