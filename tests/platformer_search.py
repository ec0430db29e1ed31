"""Which surfaces of a platformer can be reached from which: a search over every frame of input.

It shares nothing with Lurker's own bake. It works in pixels with y up. The
places that a body may be in, at one height and one speed upwards, are the bits of an integer.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import shapely

BITS_A_FRAME = 5


class Physics(NamedTuple):
    """In pixels and seconds."""

    width: float
    height: float
    gravity: float
    jump: float
    run: float


class Shapes(NamedTuple):
    """A level in pixels, with y up and its corner at the origin."""

    size: tuple
    solids: object
    one_way: list  # (left, right, top)
    ladders: list  # (left, bottom, right, top)
    hazards: object


class Search:
    def __init__(self, shapes, physics, lifts, fps=60, rises_first=False):
        """It tries jumps of so many heights, up to the full one.

        Most games move a body across and then up or down. Arcade's ``rises_first``.
        """
        self.lifts, self.fps, self.rises_first = lifts, fps, rises_first
        self.physics, self.step = physics, physics.run / 60 / BITS_A_FRAME
        rows = range(int(shapes.size[1] + physics.jump**2 / physics.gravity))
        half = physics.width / 2
        inside = self.bits(half - 1e-6, shapes.size[0] - half + 1e-6)
        self.free = [inside & ~self.touching(shapes.solids, y) for y in rows]
        self.harm = [self.touching(shapes.hazards, y) for y in rows]
        self.ledge = defaultdict(int)
        for left, right, top in [
            *shapes.one_way,
            *((a, b, top) for a, _, b, top in shapes.ladders),
        ]:
            self.ledge[round(top)] |= self.bits(left - half, right + half)
        self.floors = self.find_floors()
        self.ladders = [self.rungs(*ladder) for ladder in shapes.ladders]
        self.onward = [self.flood(places) for places in (*self.floors, *self.ladders)]

    def bits(self, left, right):
        """The places strictly between two values of x."""
        low, high = (
            max(math.floor(left / self.step + 1e-9) + 1, 0),
            math.ceil(right / self.step - 1e-9),
        )
        return (1 << high) - (1 << low) if high > low else 0

    def touching(self, shape, y):
        band = shapely.clip_by_rect(shape, -1e6, y + 1e-3, 1e6, y + self.physics.height - 1e-3)
        mask, half = 0, self.physics.width / 2
        for left, _, right, _ in shapely.bounds(shapely.get_parts(band)).tolist():
            mask |= self.bits(left - half, right + half)
        return mask

    def held(self, y, ledges=True):
        return ~self.free[y - 1] | self.ledge[y] * ledges

    def find_floors(self):
        """Each floor as {height: places}. Runs that touch, within a steep slope's step, are one."""
        floors = []
        for y in range(1, len(self.free)):
            standing = self.free[y] & self.held(y) & ~self.harm[y]
            while standing:
                run = standing & ~(standing + (standing & -standing))
                standing &= ~run
                near = run << 1 | run >> 1
                joined = [f for f in floors if f.get(y - 1, 0) & near or f.get(y - 2, 0) & near]
                merged = defaultdict(int, {y: run})
                for floor in joined:
                    floors.remove(floor)
                    for row, places in floor.items():
                        merged[row] |= places
                floors.append(dict(merged))
        return [f for f in floors if sum(p.bit_count() for p in f.values()) * self.step > 4]

    def rungs(self, left, bottom, right, top):
        middle = 1 << round((left + right) / 2 / self.step)
        rows = range(max(round(bottom), 1), round(top) + 1)
        return {y: middle for y in rows if self.free[y] & ~self.harm[y] & middle}

    def flood(self, start):
        """The floors and ladders that one jump, fall or climb from these places gets to."""
        climbing = any(start is ladder for ladder in self.ladders)
        lifts = [math.sqrt(n / self.lifts) for n in range(1 if climbing else self.lifts + 1)]
        states, seen = defaultdict(int), defaultdict(int)
        for y, places in (
            list(start.items())[:: 8 if len(start) > 16 else 1] + list(start.items())[-1:]
        ):
            for lift in lifts:
                if lift and self.rises_first:
                    self.rise_or_fall(y, lift * self.physics.jump, places, states, defaultdict(int))
                else:
                    states[y, lift * self.physics.jump] |= places
            states[y - 1, 0.0] |= places & self.free[y - 1]
        landed, passed = defaultdict(int, start), defaultdict(int, start)
        while states:
            following = defaultdict(int)
            for (y, speed), places in states.items():
                key = round(y, 2), round(speed, 2)
                if places := places & ~seen[key]:
                    seen[key] |= places
                    self.frame(y, speed, places, following, landed, passed)
            states = following
        found = [(landed, floor) for floor in self.floors] + [
            (passed, each) for each in self.ladders
        ]
        return {n for n, (got, at) in enumerate(found) if any(got[y] & p for y, p in at.items())}

    def frame(self, y, speed, places, following, landed, passed):
        low, high = math.floor(y), math.ceil(y)
        open_air = self.free[low] & self.free[high] & ~self.harm[low] & ~self.harm[high]
        for _ in range(round(BITS_A_FRAME * 60 / self.fps)):
            places = (places | places << 1 | places >> 1) & open_air
        passed[low] |= places
        self.rise_or_fall(y, speed, places, following, landed)

    def rise_or_fall(self, y, speed, places, following, landed):
        low, high = math.floor(y), math.ceil(y)
        speed -= self.physics.gravity / self.fps
        to = y + speed / self.fps
        if speed > 0:
            for row in range(high, math.ceil(to)):
                following[row, 0.0] |= places & ~self.free[row + 1]
                places &= self.free[row + 1] & ~self.harm[row + 1]
        else:
            for row in range(low, max(math.floor(to), 0), -1):
                landed[row] |= places & self.held(row)
                places &= ~self.held(row) & ~self.harm[row - 1]
        if to >= 1 and places:
            following[to, speed] |= places

    def middle(self, number):
        """The middle of a floor."""
        places = sorted(
            (bit, y)
            for y, run in self.floors[number].items()
            for bit in range(run.bit_length())
            if run >> bit & 1
        )
        bit, y = places[len(places) // 2]
        return bit * self.step, float(y)

    def pairs(self):
        """The middles of each two floors of which the second can be reached from the first."""
        middles = [self.middle(number) for number in range(len(self.floors))]
        found = []
        for start, here in enumerate(middles):
            reached, edge = {start}, [start]
            while edge:
                fresh = self.onward[edge.pop()] - reached
                reached |= fresh
                edge += fresh
            found += [(here, middles[n]) for n in sorted(reached - {start}) if n < len(middles)]
        return found
