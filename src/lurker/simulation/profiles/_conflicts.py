"""Keys that are each valid, but that contradict one another or can have no effect together."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from lurker._errors import BadValueError
from lurker.simulation.profiles._keys import ATTACKS, Settings
from lurker.simulation.profiles._sections import Attack

_PLAIN = Attack()
_SWITCHED_BY = {
    "projectile_speed": ("projectile_gravity", "projectile_radius", "projectile_range", "lead"),
    "dash_speed": ("dash_distance", "wall_stun"),
    "magazine": ("reload",),
}


def check_attack(where: str, attack: Attack) -> None:
    """Refuse keys of one attack that contradict each other."""
    if attack.min_range > attack.reach:
        raise BadValueError(
            f"{where}.min_range ({attack.min_range:g}) is more than its reach ({attack.reach:g}), "
            "so it could never be used. Raise the reach."
        )
    if attack.dash_speed and attack.projectile_speed:
        raise BadValueError(
            f"{where} has both dash_speed and projectile_speed. Make them two attacks."
        )
    # With hits off the game fires its own projectiles, and may read these keys to do so.
    if (attack.count > 1 or attack.spread) and attack.hits and not attack.projectile_speed:
        key, fix = (
            ("count", "burst repeats a strike")
            if attack.count > 1
            else ("spread", "arc widens a blow")
        )
        raise BadValueError(
            f"{where}.{key} is for projectiles, and this attack fires none. Give it a "
            f"projectile_speed, or take {key} away: {fix}."
        )


def idle_keys(given: Settings, profile: Any) -> Iterator[str]:
    """Say which of the keys that were just given to a profile will not do what they seem to."""
    if given.get("movement", {}).get("fly_height") and not profile.movement.flies:
        yield "movement.fly_height has no effect until movement.flies is true."
    if given.get("attack") and profile.attacks and not given.get(ATTACKS):
        yield (
            f"attack has no effect on {profile.name!r}, since named attacks replace it. Change one "
            f"of those instead, as attacks.{next(iter(profile.attacks))}: it has "
            f"{', '.join(profile.attacks)}."
        )
    named = (
        (f"{ATTACKS}.{n}", it, profile.attacks.get(n)) for n, it in given.get(ATTACKS, {}).items()
    )
    for where, keys, attack in (("attack", given.get("attack"), profile.attack), *named):
        if keys and attack and attack.hits:
            changed = {key for key, value in keys.items() if value != getattr(_PLAIN, key)}
            yield from _switched_off(where, changed, attack)
            if attack.projectile_speed:
                yield from _out_of_range(where, keys, attack)


def _switched_off(where: str, changed: set[str], attack: Attack) -> Iterator[str]:
    for switch, dependants in _SWITCHED_BY.items():
        if not getattr(attack, switch) and (idle := [key for key in dependants if key in changed]):
            yield f"{where}.{idle[0]} has no effect until {where}.{switch} is above 0."
    if "far_accuracy" in changed and not (attack.ranged or attack.projectile_speed):
        yield f"{where}.far_accuracy has no effect until {where}.ranged is true."


def _out_of_range(where: str, keys: Settings, attack: Attack) -> Iterator[str]:
    if "projectile_speed" in keys and "reach" not in keys and attack.reach == _PLAIN.reach:
        yield (
            f"{where} fires only from within {attack.reach:g} m. Raise {where}.reach, which is "
            "the weapon's range."
        )
    flown, gravity = attack.projectile_range, attack.projectile_gravity
    if keys.keys() & {"reach", "projectile_range"} and flown is not None and flown < attack.reach:
        yield (
            f"{where}.projectile_range ({flown:g}) is less than its reach ({attack.reach:g}), "
            "so its longer shots fall short."
        )
    lobbed = attack.projectile_speed**2 / gravity if gravity else math.inf
    if keys.keys() & {"reach", "projectile_speed", "projectile_gravity"} and lobbed < attack.reach:
        yield (
            f"{where} lobs only {lobbed:.3g} m over level ground, and its reach is "
            f"{attack.reach:g}. Lower the reach, or raise {where}.projectile_speed to "
            f"{math.ceil(math.sqrt(attack.reach * gravity))}."
        )
