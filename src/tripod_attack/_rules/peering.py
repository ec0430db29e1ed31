"""Scouts cannot go indoors, so they fly up to the windows and look in."""

from __future__ import annotations

import math

import msgspec

import lurker
from tripod_attack._rules.profiles import SCOUT
from tripod_attack._village import plan
from tripod_attack._village.plan import Point
from tripod_attack._village.village import village

STAND_OFF = 1.3  # metres from the wall: its horns nearly touch the sill
_LOOK_SECONDS, _FLIGHT_SECONDS = 4.0, 30.0
_THINK_EVERY = 0.2
_WINDOWS = 2  # how many it tries for a lead
_PASSING = 9.0  # how near a window it must be resting, to look in with no lead
_ONE_REST_IN = 3


class Round(msgspec.Struct):
    """The windows that one scout has still to try, and when it gives up on the first."""

    windows: list[int]
    until: float = 0.0


class Peering:
    """Takes a scout from its brain for a round of windows, and gives it back."""

    def __init__(self, world: lurker.World, rounds: dict[int, Round]) -> None:
        self._world, self._rounds = world, rounds

    def follow(self, scouts: list[lurker.Enemy], events: list[lurker.Event], dt: float) -> None:
        """Keep up with one step of the world."""
        for event in events:
            match event:
                case lurker.StateChanged(enemy=enemy, old="wander", new="idle") if enemy in scouts:
                    self._glance_in(enemy)
                case lurker.Arrived(enemy=enemy) if visit := self._rounds.get(enemy.id):
                    enemy.face(village().windows[visit.windows[0]].outside(-3))
                    visit.until = event.time + _LOOK_SECONDS
        if self._world.time % _THINK_EVERY < dt:
            for scout in scouts:
                if visit := self._rounds.get(scout.id):
                    self._go_on(scout, visit)
                elif scout.state in ("investigate", "search"):
                    self._follow_up(scout)

    def _follow_up(self, scout: lurker.Enemy) -> None:
        """For a lead that is indoors, the nearest of the windows through which it shows."""
        if not (lead := scout.memory) or not (plot := plan.building_at(*lead.position[:2])):
            return
        (x, y, z), windows = lead.position, village().windows

        def drawback(index: int) -> tuple[bool, float]:
            eye = windows[index].outside(STAND_OFF)
            return not self._world.line_of_sight(eye, (x, y, z + 1.2)), math.dist(eye, scout.eye)

        own = [index for index, window in enumerate(windows) if window.plot is plot]
        self._begin(scout, Round(sorted(own, key=drawback)[:_WINDOWS]))

    def _glance_in(self, scout: lurker.Enemy) -> None:
        if int(self._world.time + scout.id) % _ONE_REST_IN == 0 and scout.id not in self._rounds:
            eye, windows = scout.eye, village().windows
            gap, index = min((math.dist(each.at, eye), n) for n, each in enumerate(windows))
            if gap < _PASSING:
                self._begin(scout, Round([index]))

    def _begin(self, scout: lurker.Enemy, visit: Round) -> None:
        self._rounds[scout.id], scout.brain_enabled = visit, False
        self._set_off(scout, visit)

    def _set_off(self, scout: lurker.Enemy, visit: Round) -> None:
        scout.go_to(perch(visit.windows[0]), run=scout.last_known is not None)
        visit.until = self._world.time + _FLIGHT_SECONDS

    def _go_on(self, scout: lurker.Enemy, visit: Round) -> None:
        lead, now = scout.last_known, self._world.time
        if lead and plan.building_at(*lead[:2]) is not village().windows[visit.windows[0]].plot:
            self._end(scout)
        elif scout.sees():  # Its brain would close in, and lose you behind the wall.
            scout.report()
            visit.until = max(visit.until, now + _LOOK_SECONDS)
        elif now > visit.until or scout.move_status in ("unreachable", "blocked"):
            del visit.windows[0]
            if visit.windows:
                self._set_off(scout, visit)
            else:
                scout.forget()
                self._end(scout)

    def _end(self, scout: lurker.Enemy) -> None:
        del self._rounds[scout.id]
        scout.stop()
        scout.brain_enabled = True


def perch(window: int) -> Point:
    """Where a scout hovers to have its eye at a window."""
    x, y, z = village().windows[window].outside(STAND_OFF)
    return x, y, z - (SCOUT.body.eye_height or 0.0)
