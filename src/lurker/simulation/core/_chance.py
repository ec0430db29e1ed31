"""Seeded chance whose whole state is one number."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TypeVar

from lurker._errors import BadValueError

T = TypeVar("T")
_MASK = (1 << 64) - 1


class Chance:
    """An enemy's own random stream. It is saved with the world, which ``random``'s is not."""

    __slots__ = ("_state",)

    def __init__(self, seed: int, stream: int) -> None:
        self._state = seed & _MASK
        self._state = (self._bits() + stream) & _MASK
        self._state = self._bits()

    def random(self) -> float:
        """A number from 0 up to 1."""
        return (self._bits() >> 11) * 2.0**-53

    def uniform(self, least: float, most: float) -> float:
        """A number between two others."""
        return least + (most - least) * self.random()

    def choice(self, options: Sequence[T]) -> T:
        """One of the options."""
        if not len(options):
            raise BadValueError("choice() needs at least one option.")
        return options[self._bits() % len(options)]

    def _bits(self) -> int:
        """SplitMix64."""
        value = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & _MASK
        return value ^ (value >> 31)


class RandomStream(Chance):
    """A `Chance` as the simulation holds it: with its state open, for saving."""

    __slots__ = ()

    @property
    def state(self) -> int:
        """All that it remembers."""
        return self._state

    @state.setter
    def state(self, state: int) -> None:
        self._state = int(state)

    def seed(self) -> int:
        """Draw a seed for a kernel's own generator."""
        return self._bits() >> 1


state_of = operator.attrgetter("_state")
"""`RandomStream.state`, for mapping over many streams without a Python call for each."""
