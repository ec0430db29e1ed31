"""What shut doors add to a step, for a horde that opens them and for one that waits at them."""

from __future__ import annotations

import gc
import math
import statistics
import time

from report import Row

import lurker

_COUNT, _ROOM, _ROOMS, _TICKS = 1000, 10, 8, 600


def measure() -> list[Row]:
    plain = _step(None)
    work = f"{_COUNT:,} followers among {2 * _ROOMS * (_ROOMS - 1)} doors"
    return [
        Row(f"{work} that they {verb}", _step(openers), f"with no doors, {plain}")
        for verb, openers in (("open", ("enemy",)), ("wait at", ()))
    ]


def _step(opened_by: tuple[str, ...] | None) -> str:
    """Steps in processor time, as they make for a target that circles in a far room."""
    side, middle = _ROOM * _ROOMS, _ROOM // 2
    cells = [(x, y) for y in range(1, side) for x in range(1, side)]
    gaps = {(x, y) for x, y in cells if {x % _ROOM, y % _ROOM} == {0, middle}}
    rows = [
        "".join("." if (x % _ROOM and y % _ROOM) or (x, y) in gaps else "#" for x in range(side))
        for y in range(side)
    ]
    world = lurker.World(lurker.Level.from_grid(rows))
    for x, y in sorted(gaps) if opened_by is not None else ():
        world.add_door((x, y, 1, 1), opened_by=opened_by or ())
    centre = side - middle
    target = world.add_target((centre, centre))
    for x, y in [cell for cell in cells if cell[0] % _ROOM and cell[1] % _ROOM][::4][:_COUNT]:
        world.spawn(lurker.Profile(), (x + 0.5, y + 0.5)).follow(target)
    gc.collect()
    gc.freeze()
    times = []
    for tick in range(_TICKS):
        target.position = (centre + 3 * math.cos(tick / 60), centre + 3 * math.sin(tick / 60))
        start = time.thread_time()
        world.step(1 / 60)
        times.append(1000 * (time.thread_time() - start))
    median, mean = statistics.median(times), statistics.mean(times)
    return f"{median:.2f} ms, {mean:.2f} on average and {max(times):.0f} at worst"
