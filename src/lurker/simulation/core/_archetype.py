"""Archetypes: what all of a world's enemies with one profile share. And teams."""

from __future__ import annotations

from typing import Any

from lurker._errors import BadValueError
from lurker.navigation._mesh import BodySize
from lurker.simulation.profiles._profile import Profile

MOST_TEAMS = 62
_WIDTHS_SEEN = 10  # the sight range of a profile that sets none, in widths of its body
_EYE = 0.9  # the share of its height at which a profile that sets none has its eye


class Teams:
    """Numbers the teams, so that a set of them fits in the bits of one integer."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, name: str) -> int:
        """A team's number."""
        if name not in self._numbers and len(self._numbers) == MOST_TEAMS:
            raise BadValueError(
                f"A world has at most {MOST_TEAMS} teams, and {name!r} is one more."
            )
        return self._numbers.setdefault(name, len(self._numbers))


class Archetype:
    """A profile, worked out for one world.

    Attributes:
        team: Its team's number.
        hunted: A bit for each team that it hunts.
        parts: What each system has worked out for it in `System.prepare`, keyed by that system.
    """

    def __init__(self, profile: Profile, teams: Teams) -> None:
        body, sight = profile.body, profile.sight
        self.profile = profile
        self.size = size_of(profile)
        self.eye_height = _EYE * body.height if body.eye_height is None else body.eye_height
        self.sight_range = _WIDTHS_SEEN * 2 * body.radius if sight.range is None else sight.range
        self.team = teams.number(profile.team)
        if sight.targets is None:
            self.hunted = (1 << MOST_TEAMS) - 1 - (1 << self.team)
        else:
            self.hunted = sum({1 << teams.number(name) for name in sight.targets})
        self.parts: dict[object, Any] = {}
        self._teams = teams

    def hunts(self, team: str) -> bool:
        """Whether it hunts a team."""
        return bool(self.hunted >> self._teams.number(team) & 1)


def size_of(profile: Profile) -> BodySize:
    """What a profile's mesh is baked for."""
    body = profile.body
    return BodySize(body.radius, body.height, body.climb, body.slope)
