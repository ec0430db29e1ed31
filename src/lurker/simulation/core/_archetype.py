"""Archetypes: what all of a world's enemies with one profile share. And teams."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from lurker._errors import BadValueError
from lurker.navigation._mesh import FLIES, BodySize
from lurker.navigation.jumps._leap import Leap
from lurker.simulation.profiles._profile import Profile

MOST_TEAMS = 62
_WIDTHS_SEEN = 10  # the sight range of a profile that sets none, in widths of its body
_EYE = 0.9  # the share of its height at which a profile that sets none has its eye


class Teams:
    """Numbers the teams, so that a set of them fits in the bits of one integer."""

    def __init__(self, in_use: Callable[[], set[str]]) -> None:
        self._numbers: dict[str, int] = {}
        self._in_use = in_use

    def number(self, name: str, beside: Iterable[str] = ()) -> int:
        """A team's number. If there is none left, it takes that of a team that has gone."""
        if name not in self._numbers:
            if len(self._numbers) == MOST_TEAMS:
                kept = self._in_use().union(beside)
                self._numbers = {team: n for team, n in self._numbers.items() if team in kept}
            if len(self._numbers) == MOST_TEAMS:
                raise BadValueError(
                    f"A world has at most {MOST_TEAMS} teams at once, and {name!r} is one more."
                )
            self._numbers[name] = min(set(range(MOST_TEAMS)).difference(self._numbers.values()))
        return self._numbers[name]

    def bits(self, spared: str | None, only: Iterable[str] | None) -> int:
        """A bit for each of ``only``, or else for every team but one that is spared."""
        if only is not None:
            return sum({1 << self.number(name) for name in only})
        return (1 << MOST_TEAMS) - 1 - (0 if spared is None else 1 << self.number(spared))


class Archetype:
    """A profile, worked out for one world.

    Attributes:
        team: Its team's number.
        hunted: A bit for each team that it hunts.
        users: How many enemies in play, pools and calls of ``world.prepare`` need it.
        parts: What each system has worked out for it in `System.prepare`, keyed by that system.
    """

    def __init__(self, profile: Profile, teams: Teams) -> None:
        body, sight = profile.body, profile.sight
        self.profile = profile
        self.size = size_of(profile)
        self.eye_height = _EYE * body.height if body.eye_height is None else body.eye_height
        self.sight_range = _WIDTHS_SEEN * 2 * body.radius if sight.range is None else sight.range
        self.teams_named = (profile.team, *(sight.targets or ()))
        self.team, *hunted = (teams.number(name, self.teams_named) for name in self.teams_named)
        if sight.targets is None:
            self.hunted = (1 << MOST_TEAMS) - 1 - (1 << self.team)
        else:
            self.hunted = sum({1 << number for number in hunted})
        self.users = 0
        self.parts: dict[object, Any] = {}

    def hunts(self, team: str) -> bool:
        """Whether it hunts a team."""
        targets = self.profile.sight.targets
        return team != self.profile.team if targets is None else team in targets


def size_of(profile: Profile) -> BodySize:
    """What a profile's mesh is baked for."""
    body = profile.body
    return BodySize(
        body.radius, body.height, FLIES if profile.movement.flies else body.climb, body.slope
    )


def leap_of(profile: Profile) -> Leap | None:
    """What a profile's jumps are found for, if it has any. It can come down what it jumps up."""
    movement = profile.movement
    height = float(movement.jump_height)
    leap = Leap(height, float(movement.jump_distance), float(movement.drop_height) or height)
    return leap if any(leap) and not movement.flies else None
