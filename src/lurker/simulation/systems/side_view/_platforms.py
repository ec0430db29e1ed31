"""A world's moving platforms: those of its level, and those that the game adds."""

from __future__ import annotations

import itertools
import math
from typing import Any

from lurker._jit import Table, table
from lurker.geometry._shapes import Track
from lurker.navigation.platforms._movers import Mover, station_count
from lurker.simulation.core._entities import Entity
from lurker.simulation.core._space import Space

Pair = tuple[float, float]

_NEW_GROUND = 1.0  # metres past the end of its known track at which a platform has a longer one
_USUAL_SPEED = 2.0  # m/s, by which routes price a platform whose speed is not known
_STORED = ("x", "z", "seen_x", "seen_z", "speed", "phase", "by_game")


class PlatformState(Entity):
    """A platform, by the middle of its top, in the inner x and z.

    Attributes:
        rise: How far its top is above its position.
        learns: Whether its track is only what the game has been seen to move it over.
        row: Its own row of the table that kernels read.
        written: When the game last moved it.
    """

    def __init__(self, space: Space, track: Track, rise: float, learns: bool) -> None:
        super().__init__(space)
        self.rise, self.learns, self.written = rise, learns, 0.0
        self.row = table(Mover, 1)
        self.lay(track)
        (x, z), (far_x, far_z), _, speed, start = track
        way = start * math.dist(track.a, track.b)
        x, z = x + (far_x - x) * start, z + (far_z - z) * start
        self.set(x=x, z=z, seen_x=x, seen_z=z, speed=abs(speed), by_game=learns)
        self._head(way, speed)

    def get(self, *names: str) -> list[Any]:
        """Fields of its row."""
        return [self.row[name].item(0) for name in names]

    def set(self, **values: float) -> None:
        """Change fields of its row."""
        for name, value in values.items():
            self.row[name][0] = value

    def lay(self, track: Track) -> None:
        """Give it a track."""
        self.track = track
        (x, z), (far_x, far_z) = track.a, track.b
        length = math.dist(track.a, track.b)
        along_x, along_z = ((far_x - x) / length, (far_z - z) / length) if length else (1.0, 0.0)
        self.set(start_x=x, start_z=z, along_x=along_x, along_z=along_z, length=length)
        self.set(half=track.width / 2, stations=station_count(length))

    def shown(self) -> Pair:
        """Its position, between the last two ticks as its riders' is."""
        x, z, moved_x, moved_z, by_game = self.get("x", "z", "moved_x", "moved_z", "by_game")
        back = 0.0 if by_game else self.space.clock.ahead
        return x - moved_x * back, z - moved_z * back - self.rise

    def put(self, x: float, z: float) -> bool:
        """Take a position from the game, and work out its speed. Returns whether its track grew."""
        here, now = (x, z + self.rise), self.space.clock.now
        was_x, was_z, by_game = self.get("x", "z", "by_game")
        grew = self.learns and self._learn(here, (was_x, was_z))
        (start_x, start_z), (along_x, along_z) = self.track.a, self.get("along_x", "along_z")
        moved = (here[0] - was_x) * along_x + (here[1] - was_z) * along_z
        if by_game and now > self.written:
            self.set(speed=abs(moved) / (now - self.written))
        self._head((here[0] - start_x) * along_x + (here[1] - start_z) * along_z, moved)
        self.set(x=here[0], z=here[1], by_game=True)
        self.written = now
        return grew

    def _head(self, way: float, direction: float) -> None:
        (length,) = self.get("length")
        way = min(max(way, 0.0), length)
        self.set(phase=way if direction >= 0 else 2 * length - way)

    def _learn(self, here: Pair, was: Pair) -> bool:
        """Lengthen the track once the platform is well past its end, or has turned round there."""
        ends = self.track.a, self.track.b
        known = math.dist(*ends)
        far, before = (max(math.dist(end, point) for end in ends) for point in (here, was))
        turned = before > known + 1e-3 and far <= before
        if not turned and far < known + _NEW_GROUND:
            return False
        points = (*ends, was if turned else here)
        a, b = max(itertools.combinations(points, 2), key=lambda pair: math.dist(*pair))
        self.lay(self.track._replace(a=a, b=b, speed=_USUAL_SPEED))
        return True

    def record(self) -> dict[str, Any]:
        a, b, width, speed, _ = self.track
        settings = {"a": a, "b": b, "width": width, "speed": speed, "rise": self.rise}
        motion = dict(zip(_STORED, self.get(*_STORED), strict=True))
        moved = {"moved": self.get("moved_x", "moved_z"), "written": self.written}
        return {
            "id": self.id,
            "type": "platform",
            "settings": settings | {"learns": self.learns},
            "motion": motion | moved,
        }


def platform_from(space: Space, data: dict[str, Any]) -> PlatformState:
    """The reverse of `PlatformState.record`."""
    settings, motion = data["settings"], data["motion"]
    (x, z), (far_x, far_z) = settings["a"], settings["b"]
    track = Track((x, z), (far_x, far_z), settings["width"], settings["speed"])
    platform = PlatformState(space, track, settings["rise"], settings["learns"])
    platform.set(**{name: motion[name] for name in _STORED})
    platform.set(moved_x=motion["moved"][0], moved_z=motion["moved"][1])
    platform.written = motion["written"]
    return platform


def gathered(platforms: list[PlatformState]) -> Table[Mover]:
    """One table for all, of which each platform's row becomes a part."""
    movers, first = table(Mover, len(platforms)), 0
    for number, platform in enumerate(platforms):
        platform.set(first=first)
        movers[number : number + 1] = platform.row
        platform.row = movers[number : number + 1]
        first += platform.get("stations")[0]
    return movers
