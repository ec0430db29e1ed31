"""Habituation: a sourceless noise that keeps repeating in one place is news only once."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from lurker.geometry._frame import Inner
from lurker.simulation.core._clock import Clock
from lurker.simulation.core._stored import inner

_SAME_PLACE = 0.75  # metres
_SILENCE = 10.0  # seconds after which a noise in the same place is news again
_LOUDER = 1.5  # A noise that carries this many times farther is another noise.
_AROUND = [(east, north) for east in (0, -1, 1) for north in (0, -1, 1)]


@dataclass(slots=True, eq=False)
class Site:
    """A place where a noise has lately been made, and the ids of the enemies that heard it."""

    place: Inner
    radius: float
    tick: int
    heard_by: set[int] = field(default_factory=set)


class Repeats:
    """The sites of the latest sourceless noises."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._oldest_first: dict[Site, None] = {}
        self._by_cell: dict[tuple[int, int], list[Site]] = {}

    def note(self, place: Inner, radius: float) -> Site:
        """The site of a noise that is made now. It is new if nobody has heard it."""
        self._expire()
        x, y = _cell(place)
        near = (it for dx, dy in _AROUND for it in self._by_cell.get((x + dx, y + dy), ()))
        alike = [
            it
            for it in near
            if math.dist(it.place, place) <= _SAME_PLACE and radius <= _LOUDER * it.radius
        ]
        if not alike:
            return self._add(Site(place, radius, self._clock.tick))
        site = min(alike, key=lambda it: (math.dist(it.place, place), it.place, it.radius))
        site.tick = self._clock.tick
        self._oldest_first[site] = self._oldest_first.pop(site)
        return site

    def to_data(self) -> list[Any]:
        """The sites that still count."""
        sites = (it for it in self._oldest_first if not self._is_over(it))
        return [(it.place, it.radius, it.tick, sorted(it.heard_by)) for it in sites]

    def restore(self, data: list[Any]) -> None:
        """The reverse of `to_data`."""
        for place, radius, tick, heard_by in data:
            self._add(Site(inner(place), float(radius), int(tick), set(heard_by)))

    def _add(self, site: Site) -> Site:
        self._oldest_first[site] = None
        self._by_cell.setdefault(_cell(site.place), []).append(site)
        return site

    def _is_over(self, site: Site) -> bool:
        return self._clock.tick - site.tick > self._clock.ticks(_SILENCE)

    def _expire(self) -> None:
        while self._oldest_first and self._is_over(site := next(iter(self._oldest_first))):
            del self._oldest_first[site]
            (neighbours := self._by_cell[_cell(site.place)]).remove(site)
            if not neighbours:
                del self._by_cell[_cell(site.place)]


def _cell(place: Inner) -> tuple[int, int]:
    return math.floor(place[0] / _SAME_PLACE), math.floor(place[1] / _SAME_PLACE)
