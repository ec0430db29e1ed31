"""The table of an archetype's attacks."""

from __future__ import annotations

from typing import NamedTuple

from lurker.geometry._layers import IMPASSABLE, SOLID
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.combat._sections import Attack

_TOUCH = 0.05  # metres; the least reach, since bodies come to rest just short of touching


class Move(NamedTuple):
    """One attack, worked out.

    Attributes:
        name: None for the profile's ``[attack]``.
        mask: The layers that stop it.
    """

    name: str | None
    settings: Attack
    reach: float
    mask: int


def attacks_of(profile: Profile) -> dict[str | None, Move]:
    """A profile's attacks, by name."""
    attack = profile.attack
    return {
        None: Move(None, attack, max(attack.reach, _TOUCH), SOLID if attack.ranged else IMPASSABLE)
    }
