"""What a blow, a projectile or a blast carries."""

from __future__ import annotations

from typing import NamedTuple

from lurker.geometry._frame import Inner
from lurker.simulation.core._entities import BodyState, entity_of
from lurker.simulation.core._stored import Meta, Reader, Writer

_NUMBERS = ("damage", "blast_radius", "knockback", "stun")


class Harm(NamedTuple):
    """It is fixed when the attack is made, so it outlives the attacker and its profile.

    Attributes:
        team: The team that it spares, if ``hunts`` is None. With neither, it harms everybody.
        hunts: The only teams that it harms.
    """

    by: BodyState | None
    name: str | None
    damage: float
    blast_radius: float = 0.0
    knockback: float = 0.0
    stun: float = 0.0
    team: str | None = None
    hunts: tuple[str, ...] | None = None

    def harms(self, body: BodyState) -> bool:
        """Whether a body that is merely in the way is hurt."""
        hostile = body.team != self.team if self.hunts is None else body.team in self.hunts
        return hostile and body is not self.by

    def to_data(self, out: Writer) -> Meta:
        """Under its stored names."""
        named = {"name": self.name, "team": self.team, "hunts": self.hunts}
        by = out.value(self.by and self.by.handle, "A projectile")
        return {"by": by, **named, **{name: getattr(self, name) for name in _NUMBERS}}

    @classmethod
    def from_data(cls, data: Meta, saved: Reader) -> Harm:
        """The reverse of `to_data`."""
        by, hunts = saved.value(data["by"]), data["hunts"]
        damage, blast, knockback, stun = (float(data[name]) for name in _NUMBERS)
        sides = data["team"], None if hunts is None else tuple(hunts)
        return cls(by and entity_of(by), data["name"], damage, blast, knockback, stun, *sides)


class Launch(NamedTuple):
    """How a projectile sets off, and for how long it flies if it meets nothing."""

    origin: Inner
    velocity: Inner
    gravity: float
    radius: float
    seconds: float
