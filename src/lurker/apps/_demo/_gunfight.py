"""The rules that a fighting scene adds: a gun, and a companion and a boss, or else squads."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lurker import Attacked, Barked, Enemy, Event, Exploded, Profile
from lurker.geometry._frame import Point
from lurker.playtest._avatar import Avatar
from lurker.playtest._setup import standing

BLAST_SECONDS = 0.35
"""How long a blast stays on the screen."""

_TRACER_SECONDS, _BARK_SECONDS = 0.07, 1.6

_SQUAD = 4
_SOLDIER: dict[str, Any] = {"body": {"max_health": 50}, "attack": {"damage": 2}}
_MEDIC: dict[str, Any] = {"body": {"max_health": 30}}
_RIFLE = 1.8  # times the speed and the range
_SHOT_EVERY, _SHOT_SPEED, _SHOT_RANGE, _SHOT_RADIUS = 0.22, 24.0, 16.0, 0.08  # metres and seconds
_SHOT_DAMAGE, _SHOT_NOISE = 10.0, 7.0
_HELPERS = 3
_HELPER: dict[str, Any] = {"body": {"max_health": 20}, "attack": {"damage": 6, "wind_up": 0.45}}


class Gunfight:
    """A fight to the last enemy.

    Attributes:
        blasts: Those that are still to be seen.
        tracers: Likewise, soldiers' shots.
        barks: The line that each soldier is saying.
    """

    def __init__(self, avatar: Avatar, squads: bool = False) -> None:
        self._avatar, self._loaded_at = avatar, 0.0
        self.blasts: list[Exploded] = []
        self.tracers: list[Attacked] = []
        self.barks: dict[Enemy, Barked] = {}
        self._power = _RIFLE if squads else 1.0
        if squads:
            self._form_squads()
        else:
            self._add_helpers()

    def _form_squads(self) -> None:
        """The first that is left over leads those nearest to it, along its route."""
        left = self._avatar.world.enemies
        while left:
            head = left[0]
            away = {each: math.dist(each.position, head.position) for each in left}
            left = sorted(left, key=away.__getitem__)
            for each in left[:_SQUAD]:
                each.group, each.route = f"squad {head.id}", head.route or None
                if each.profile.name == "soldier":
                    each.profile = each.profile.replace(**_SOLDIER)
            if head.profile.name == "soldier":
                self._add_medic(left[:_SQUAD][-1])
            left = left[_SQUAD:]

    def _add_medic(self, beside: Enemy) -> None:
        world, medic = self._avatar.world, Profile.preset("medic").replace(**_MEDIC)
        place = beside.random_point(2 * self._avatar.metre) or beside.position
        world.spawn(medic, place, group=beside.group)

    def _add_helpers(self) -> None:
        avatar = self._avatar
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
            way * (self._power * _SHOT_SPEED * metre / np.linalg.norm(way)),
            damage=_SHOT_DAMAGE,
            by=player,
            range=self._power * _SHOT_RANGE * metre,
            radius=_SHOT_RADIUS * metre,
        )
        world.noise(player.position, _SHOT_NOISE * metre, source=player)

    def note(self, events: Sequence[Event]) -> None:
        """Keep what is new to be seen, and drop what has faded."""
        now = self._avatar.world.time
        shots = [
            it for it in events if isinstance(it, Attacked) and it.enemy.profile.name == "soldier"
        ]
        self.tracers = [it for it in (*self.tracers, *shots) if it.time > now - _TRACER_SECONDS]
        self.barks |= {each.enemy: each for each in events if isinstance(each, Barked)}
        self.barks = {
            who: it for who, it in self.barks.items() if who.alive and it.time > now - _BARK_SECONDS
        }
        since = now - BLAST_SECONDS
        new = [each for each in events if isinstance(each, Exploded)]
        self.blasts = [each for each in (*self.blasts, *new) if each.time > since]
