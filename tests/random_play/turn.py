"""What a random call is handed, and the list of calls."""

import functools
import math
import random
from typing import NamedTuple

import lurker
from random_play.referee import Referee
from random_play.sites import Site

CALLS, WEIGHTS = [], []
PRESETS = ["guard", "guard_tree", "roamer", "zombie", "scout", "chaser", "stalker", None]
PRESETS += ["archer", "charger", "boss", "companion", "drone", "soldier", "soldier"]
SIDE_PRESETS = [
    "walker",
    "jumper",
    "jumper",
    "guard",
    "archer",
    "charger",
    "soldier",
    "drone",
    None,
]
_JUMPS = {"jump_height": 1.5, "jump_distance": 3, "drop_height": 4, "gravity": 20}
_TASTES = [{}, {}, {"area_costs": {"mud": 4}}, {"banned_areas": ["water", "vault"]}, _JUMPS]
RADII = (0.2, 0.3, 0.3, 0.3, 0.45, 0.8)
TEAMS = ("player", "player", "rebels", "enemies")
OPENERS = ((), "guard", ("enemy", "stalker", "zombie"), ("enemy", *filter(None, PRESETS)))
GROUPS = (None, None, "red", "blue")
# The share of a level's area that may be of each sort of fixture, so that it never silts up.
_SQUARE_METRES_FOR_EACH = 50


class NobodyError(Exception):
    """There is nothing to make this call on."""


class Turn(NamedTuple):
    world: lurker.World
    site: Site
    referee: Referee
    chance: random.Random

    def pick(self, things):
        if not (things := list(things)):
            raise NobodyError
        return self.chance.choice(things)

    def enemy(self):
        return self.pick(each for each in self.world.enemies if each.alive)

    def target(self):
        return self.pick(each for each in self.world.targets if each.alive)

    def body(self):
        return self.enemy() if self.chance.random() < 0.7 else self.target()

    def point(self, near=None, spread=3.0):
        return self.site.point(self.chance, near, spread)

    def busy_point(self):
        """A point on top of a body, beside a door, or anywhere: most faults need two things."""
        roll = self.chance.random()
        if roll < 0.5 and self.world.enemies and self.world.targets:
            return self.point(self.pick(self.world.enemies + self.world.targets * 8).position, 0.8)
        if roll < 0.7 and self.world.doors:
            return self.point(self.pick(self.world.doors).outline[0], 1.0)
        return self.point()

    def outline(self):
        """A box at any angle, or now and then a thin wall."""
        (x, y, *z), chance = self.busy_point(), self.chance
        turn = chance.choice([0.0, math.pi / 2, chance.uniform(0, math.tau)])
        long, wide = chance.uniform(0.2, 2.0), chance.uniform(0.05, 0.9)
        corners = [(-long, -wide), (long, -wide), (long, wide), (-long, wide)]
        if chance.random() < 0.35:
            corners = [(-1.5 * long, 0), (1.5 * long, 0)]
        cos, sin = math.cos(turn), math.sin(turn)
        return [(x + a * cos - b * sin, y + a * sin + b * cos, *z) for a, b in corners]

    def profile(self):
        pick = self.chance.choice
        preset, radius, taste = pick(PRESETS), pick(RADII), pick(range(len(_TASTES)))
        if self.site.up:  # Each body has its own graph, which follows every edit, so they are few.
            preset, radius, taste = pick(SIDE_PRESETS), 0.3, 0
        return _profile(preset, radius, pick(["enemies"] * 5 + ["rebels"]), taste)

    def is_in_the_open(self, *points):
        """Whether shapely can judge lines between these points: in 2D, and outside everything."""
        return self.site.is_top_down and not any(self.referee.is_in_wall(p, True) for p in points)

    def make_room(self, fixtures):
        """Remove one of these if there are many."""
        if len(fixtures) * _SQUARE_METRES_FOR_EACH >= self.site.size**2:
            self.pick(fixtures).remove()

    def check_placed(self, what, enemy, point, placed):
        """A point with a side must have been put on the mesh on that side."""
        if self.site.up or self.referee.is_in_wall(point):
            return  # In a side view a point is the feet, so it may be sunk a little.
        if self.site.is_top_down or not enemy.profile.movement.flies:
            self.referee.check(what, point, placed, self.referee.mover_of(enemy))


@functools.cache
def _profile(preset, radius, team, taste):
    profile = lurker.Profile.preset(preset) if preset else lurker.Profile()
    return profile.replace(body={"radius": radius}, team=team, movement=_TASTES[taste])


def call(weight):
    def add(function):
        CALLS.append(function)
        WEIGHTS.append(weight)
        return function

    return add
