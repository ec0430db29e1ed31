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
        at_parts: It may aim at the head or a shoulder, if the chest is behind something.
    """

    name: str | None
    settings: Attack
    reach: float
    mask: int
    ranged: bool
    at_parts: bool
    spares_friends: bool


def sees_parts(profile: Profile) -> bool:
    """Whether any part of a body that shows is enough for it to be seen."""
    return profile.sight.whole_body or profile.awareness.gradual


def attacks_of(profile: Profile) -> dict[str | None, Move]:
    """A profile's attacks, by name: its named ones, or with none its ``[attack]``."""
    named: dict[str | None, Attack] = {**profile.attacks} or {None: profile.attack}  # type: ignore[dict-item]
    return {name: _move(profile, name, attack) for name, attack in named.items()}


def _move(profile: Profile, name: str | None, attack: Attack) -> Move:
    fires = attack.projectile_speed > 0
    ranged = attack.ranged or fires
    return Move(
        name=name,
        settings=attack,
        reach=max(attack.reach, _TOUCH),
        mask=SOLID if ranged else IMPASSABLE,
        ranged=ranged,
        at_parts=ranged and sees_parts(profile),
        spares_friends=fires if attack.spares_friends is None else attack.spares_friends,
    )
