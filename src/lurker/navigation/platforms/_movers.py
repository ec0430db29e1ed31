"""Moving platforms, which go to and fro along a straight track. Each is a one-way floor."""

from __future__ import annotations

import math

from lurker._jit import I32, Record, Table, helper, inline, kernel

_LEEWAY = 0.03  # for a platform that the game moves less evenly than it is predicted to
_STATION_SPACING = 1.5


class Mover(Record):
    """A platform, by the middle of its top."""

    x: float
    z: float
    moved_x: float  # in the latest tick
    moved_z: float
    seen_x: float  # where it was after that tick
    seen_z: float
    start_x: float
    start_z: float
    along_x: float  # a unit vector
    along_z: float
    length: float
    speed: float
    phase: float  # how far it has gone, of the way there and back
    half: float  # of its width
    first: I32  # its stations among all platforms', which are the first surfaces of every graph
    stations: I32
    by_game: bool  # the game moves it, so its speed and phase are estimates


def station_count(length: float) -> int:
    """How many stations a track has, one at each end among them."""
    return math.ceil(length / _STATION_SPACING - 1e-9) + 1


@inline
def _way_along(mover: Mover, seconds: float) -> float:
    if mover.length == 0.0:
        return 0.0
    laps = (mover.phase + mover.speed * seconds) / (2.0 * mover.length)
    return mover.length * (1.0 - abs(1.0 - 2.0 * (laps - math.floor(laps))))


@helper
def mover_in(mover: Mover, seconds: float) -> tuple[float, float]:
    """Where a platform will be."""
    way = _way_along(mover, seconds) - _way_along(mover, 0.0)
    return mover.x + mover.along_x * way, mover.z + mover.along_z * way


@helper
def station_in(mover: Mover, seconds: float) -> tuple[int, int]:
    """The station that a platform will be nearest to, and which way it will be going: 1 or -1."""
    if mover.length == 0.0:
        return mover.first + 0, 1
    way = _way_along(mover, seconds)
    onwards = _way_along(mover, seconds + 1e-3) >= way
    return mover.first + int(way / mover.length * (mover.stations - 1) + 0.5), 1 if onwards else -1


@inline
def station_of(mover: Mover) -> int:
    return station_in(mover, 0.0)[0]


@helper
def mover_met(
    movers: Table[Mover], x: float, was: float, z: float, radius: float, time: float, step: float
) -> int:
    """The platform that feet come down on between two heights, in a step ending at ``time``."""
    for number in range(len(movers)):
        mover = movers[number]
        if abs(x - mover.x) <= mover.half + radius + mover.speed * time:
            middle, top = mover_in(mover, time)
            over = abs(x - middle) < mover.half + radius and z <= top
            if over and was >= mover_in(mover, time - step)[1] - _LEEWAY * (z < was):
                return number
    return -1


@helper
def mover_under(movers: Table[Mover], x: float, z: float, radius: float, off: float) -> int:
    """The platform that feet are on, or at most ``off`` above or below."""
    for number in range(len(movers)):
        mover = movers[number]
        if abs(x - mover.x) <= mover.half + radius and abs(z - mover.z) <= off:
            return number
    return -1


@kernel
def advance_movers(movers: Table[Mover], seconds: float) -> None:
    """Move the platforms that are Lurker's, and note how far every one has gone."""
    for number in range(len(movers)):
        mover = movers[number]
        if not mover.by_game and mover.length > 0.0:
            mover.phase += mover.speed * seconds
            mover.phase -= 2.0 * mover.length * math.floor(mover.phase / (2.0 * mover.length))
            way = _way_along(mover, 0.0)
            mover.x = mover.start_x + mover.along_x * way
            mover.z = mover.start_z + mover.along_z * way
        mover.moved_x, mover.moved_z = mover.x - mover.seen_x, mover.z - mover.seen_z
        mover.seen_x, mover.seen_z = mover.x, mover.z
