"""The profile's keys for attacks."""

from __future__ import annotations

from typing import Annotated

from lurker.simulation.profiles._section import Section, Span, about, key


class Attack(Section, frozen=True, kw_only=True):
    """How it strikes."""

    reach: Annotated[float, key("m", "the widest gap between bodies that it strikes across")] = 1.0
    damage: Annotated[Span, about("the least and the most for a hit")] = (10.0, 10.0)
    wind_up: Annotated[float, key("s", "the time from starting to striking")] = 0.3
    cooldown: Annotated[float, key("s", "the time from one attack's start to the next")] = 1.0
    ranged: Annotated[bool, about("whether it shoots, which also carries over pits")] = False
    accuracy: Annotated[float, key("", "the chance that a shot hits", most=1.0)] = 1.0
    hits: Annotated[bool, about("false: the game fires its own projectile on Attacked")] = True
    knockback: Annotated[float, key("m/s", "the push that a hit gives an enemy")] = 0.0
    stun: Annotated[float, key("s", "how long a hit stuns an enemy")] = 0.0
