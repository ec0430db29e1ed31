"""Doors, which the player shuts and the chasers break down."""

from __future__ import annotations

import math

import lurker
from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.profiles import CHASER
from tripod_attack._village.openings import Doorway
from tripod_attack._village.plan import Point, blend
from tripod_attack._village.slabs import Slab
from tripod_attack._village.village import village

HOLDS = 4.0  # the seconds for which a door keeps a chaser out
BLOW_EVERY = 0.8
_SLAM_NOISE = 5.0
_THRESHOLD = 0.75  # a machine this near the middle of a doorway is in the way of its door


def hang_doors(world: lurker.World) -> list[int]:
    """Give each of the village's doorways an open door, and return their ids."""
    return [
        world.add_door([a, b], open=True, height=height, opened_by=[CHASER], open_time=HOLDS).id
        for a, b, height in village().doorways
    ]


class Doors:
    """``whole`` has the doors that are not broken, and ``slabs`` those of them that are shut."""

    def __init__(self, world: lurker.World, ids: list[int]) -> None:
        self._world = world
        hung = zip(village().doorways, map(world.find, ids), strict=bool(ids))
        self.whole: dict[Doorway, lurker.Door] = {way: door for way, door in hung if door}
        self._shut: list[Doorway] = []
        self.slabs: list[Slab] = []
        self._note_shut()

    @property
    def battered(self) -> list[Doorway]:
        """Where a chaser is breaking in now."""
        return [way for way in self._shut if self.whole[way].opening]

    def swing(self, doorway: Doorway, cues: list[Cue]) -> None:
        """Shut an open door, or open a shut one."""
        door, enemies = self.whole[doorway], self._world.enemies
        if door.open and any(math.dist(it.position, doorway.middle) < _THRESHOLD for it in enemies):
            cues.append(Cue(Cause.SAY, text="Something is in the way."))
            return
        door.open = not door.open
        self._note_shut()
        self._world.noise(_latch(doorway), _SLAM_NOISE)
        cues.append(Cue(Cause.DOOR, _latch(doorway)))

    def follow(self, events: list[lurker.Event], dt: float, cues: list[Cue]) -> None:
        """Keep up with one step of the world."""
        if self._world.time % BLOW_EVERY < dt:
            cues += [Cue(Cause.BATTER, _latch(way)) for way in self.battered]
        for event in events:
            if isinstance(event, lurker.DoorOpened):
                way = next(way for way, door in self.whole.items() if door is event.door)
                self.whole.pop(way).remove()
                self._note_shut()
                cues.append(Cue(Cause.SMASH, _latch(way)))

    def _note_shut(self) -> None:
        self._shut = [way for way, door in self.whole.items() if not door.open]
        self.slabs = [way.slab for way in self._shut]


def handholds(doorway: Doorway) -> list[Point]:
    """The points of a doorway at which a player might look to use its door."""
    feet = [blend(doorway.a, doorway.b, share) for share in (0.1, 0.5, 0.9)]
    return [(x, y, z + up) for x, y, z in feet for up in (0.9, 1.6)]


def _latch(doorway: Doorway) -> Point:
    x, y, z = doorway.middle
    return x, y, z + 1.1
