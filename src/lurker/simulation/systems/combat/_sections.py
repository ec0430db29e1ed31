"""The profile's keys for attacks."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from lurker.simulation.profiles._section import Amount, Section, Span, about, key

_Chance = Annotated[float, Meta(ge=0.0, le=1.0)]


def _count(meaning: str, least: int, most: int) -> Meta:
    return Meta(ge=least, le=most, description=meaning)


class Attack(Section, frozen=True, kw_only=True):
    """How it strikes."""

    reach: Annotated[float, key("m", "the widest gap between bodies that it strikes across")] = 1.0
    min_range: Annotated[float, key("m", "the narrowest gap at which it starts")] = 0.0
    damage: Annotated[Span, about("the least and the most for a hit")] = (10.0, 10.0)
    wind_up: Annotated[float, key("s", "the time from starting to striking")] = 0.3
    recovery: Annotated[float, key("s", "how long it then stands, unable to move or attack")] = 0.0
    cooldown: Annotated[float, key("s", "the time from one attack's start to the next")] = 1.0
    weight: Annotated[float, key("", "how often it is picked, beside others that fit")] = 1.0
    below_health: Annotated[
        float, key("", "the share of its health at or under which it is used", most=1.0)
    ] = 1.0
    arc: Annotated[
        float, key("degrees", "under 360, it hits all within this angle", 1.0, 360.0)
    ] = 360.0
    lock_aim: Annotated[bool, about("whether its aim is fixed as the wind-up starts")] = False
    blast_radius: Annotated[float, key("m", "how far a blast reaches; 0 for none")] = 0.0
    friendly_fire: Annotated[bool, about("whether it hurts those that it does not hunt")] = False
    knockback: Annotated[float, key("m/s", "the push that a hit gives an enemy")] = 0.0
    stun: Annotated[float, key("s", "how long a hit stuns an enemy")] = 0.0
    hits: Annotated[bool, about("false: the game fires its own projectile on Attacked")] = True

    ranged: Annotated[bool, about("whether it shoots, which also carries over pits")] = False
    accuracy: Annotated[float, key("", "the chance that a shot is true", most=1.0)] = 1.0
    far_accuracy: Annotated[_Chance | None, about("that chance at full reach; unset, the same")] = (
        None
    )
    moving_accuracy: Annotated[float, key("", "multiplies it for a target at 5 m/s", most=1.0)] = (
        1.0
    )
    spares_friends: Annotated[
        bool | None, about("whether a friend in the line stops it; unset, only projectiles")
    ] = None
    burst: Annotated[int, _count("how many strikes follow one wind-up", 1, 1000)] = 1
    burst_interval: Annotated[float, key("s", "the time between those")] = 0.1
    magazine: Annotated[int, _count("the strikes between reloads; 0 for no limit", 0, 10**6)] = 0
    reload: Annotated[float, key("s", "how long reloading takes")] = 2.0

    projectile_speed: Annotated[float, key("m/s", "above 0, it fires a projectile")] = 0.0
    projectile_gravity: Annotated[float, key("m/s²", "above 0, that is lobbed")] = 0.0
    projectile_radius: Annotated[float, key("m", "how near it must pass a body to hit")] = 0.0
    projectile_range: Annotated[
        Amount | None, about("how far it flies; unset, twice the reach, or a lob's whole arc", "m")
    ] = None
    lead: Annotated[
        float, key("", "1 aims where the target will be, and 0 where it is", most=2.0)
    ] = 0.0
    count: Annotated[int, _count("how many projectiles one strike fires", 1, 1000)] = 1
    spread: Annotated[
        float, key("degrees", "the width of their fan; 360 is a ring", most=360.0)
    ] = 0.0

    dash_speed: Annotated[float, key("m/s", "above 0, it charges, and hits what it meets")] = 0.0
    dash_distance: Annotated[Amount | None, about("how far; unset, 1.5 times the reach", "m")] = (
        None
    )
    wall_stun: Annotated[float, key("s", "how long a charge into a wall stuns it")] = 0.0
