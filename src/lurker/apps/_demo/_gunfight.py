"""The rules that a fighting scene adds: a gun, a companion, and a boss who calls for help."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lurker import Enemy, Event, Exploded, Profile
from lurker.geometry._frame import Point
from lurker.playtest._avatar import Avatar
from lurker.playtest._setup import standing

BLAST_SECONDS = 0.35
"""How long a blast stays on the screen."""

_SHOT_EVERY, _SHOT_SPEED, _SHOT_RANGE, _SHOT_RADIUS = 0.22, 24.0, 16.0, 0.08  # metres and seconds
_SHOT_DAMAGE, _SHOT_NOISE = 10.0, 7.0
_HELPERS = 3
_HELPER: dict[str, Any] = {"body": {"max_health": 20}, "attack": {"damage": 6, "wind_up": 0.45}}


class Gunfight:
    """A fight to the last enemy.

    Attributes:
        blasts: Those that are still to be seen.
    """

    def __init__(self, avatar: Avatar) -> None:
        self._avatar, self._loaded_at = avatar, 0.0
        self.blasts: list[Exploded] = []
        world, player, friend = avatar.world, avatar.target, Profile.preset("companion")
        helper = Profile.preset("chaser").replace(**_HELPER)
        for boss in [each for each in world.enemies if each.profile.name == "boss"]:
            world.add_pool(helper, size=_HELPERS, home=boss, released_by="boss")
        beside = (player.position[0] + avatar.metre, *player.position[1:])
        world.spawn(friend, standing(world, beside, friend), target=player)

    @property
    def foes(self) -> list[Enemy]:
        """The living enemies that are not on the player's side, nearest first."""
        player = self._avatar.target
        foes = [it for it in self._avatar.world.enemies if it.alive and it.team != player.team]
        return sorted(foes, key=lambda each: math.dist(each.position, player.position))

    def fire(self, at: Point) -> None:
        """Shoot from the chest towards a place on the ground, if the gun is ready."""
        world, player, metre = self._avatar.world, self._avatar.target, self._avatar.metre
        chest, way = np.array(player.position), np.subtract(at, player.position)
        if world.time < self._loaded_at or not way.any():
            return
        if world.level.up:
            chest["xyz".index(world.level.up)] += player.height / 2
        self._loaded_at = world.time + _SHOT_EVERY
        world.shoot(
            chest,
            way * (_SHOT_SPEED * metre / np.linalg.norm(way)),
            damage=_SHOT_DAMAGE,
            by=player,
            range=_SHOT_RANGE * metre,
            radius=_SHOT_RADIUS * metre,
        )
        world.noise(player.position, _SHOT_NOISE * metre, source=player)

    def note(self, events: Iterable[Event]) -> None:
        """Keep the new blasts, and drop those that have faded."""
        since = self._avatar.world.time - BLAST_SECONDS
        new = [each for each in events if isinstance(each, Exploded)]
        self.blasts = [each for each in (*self.blasts, *new) if each.time > since]
