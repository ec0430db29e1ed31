"""Changing a scenario's settings by the names that ``--vary`` takes."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any

import msgspec

from lurker._checks import text
from lurker._errors import BadValueError, suggest
from lurker.playtest._keys import checked, read
from lurker.playtest._schema import Abilities, Share
from lurker.playtest._setup import Reserve, Setup, Spawn


def varied(setup: Setup, values: Mapping[str, Any]) -> Setup:
    """``setup`` with each key set to its value."""
    if not isinstance(values, Mapping):
        raise BadValueError(
            f'values must be a dict such as {{"sight.range": 20}}, not {reprlib.repr(values)}.'
        )
    for key, value in values.items():
        section, _, name = text(key, "A key to vary").partition(".")
        if key == "ambient_light":
            setup = setup._replace(ambient_light=checked(value, key, Share))
        elif section == "player":
            change = {name: getattr(read({name: value}, section, Abilities), name)}
            setup = setup._replace(player=msgspec.structs.replace(setup.player, **change))
        else:
            setup = _with_profiles(setup, key, value)
    return setup


def _with_profiles(setup: Setup, key: str, value: Any) -> Setup:
    whose, _, path = key.rpartition(":")
    everyone: list[Spawn | Reserve] = [*setup.spawns, *setup.reserves]
    names = {name for each in everyone for name in _names(each)}
    if not names:
        raise BadValueError(f"{setup.source} has no enemies, so {key} would change nothing.")
    if whose and whose not in names:
        raise BadValueError(
            f"{key}: no enemy, group or profile is named {whose!r}. {suggest(whose, names)}"
        )
    section, dot, name = path.partition(".")
    if section == "units":
        raise BadValueError("units is not a profile key: profiles are always in metres.")
    change: dict[str, Any] = {section: {name: value} if dot else value}

    def changed(each: Any) -> Any:
        chosen = not whose or whose in _names(each)
        return each._replace(profile=each.profile.replace(**change)) if chosen else each

    spawns, reserves = (tuple(map(changed, group)) for group in (setup.spawns, setup.reserves))
    return setup._replace(spawns=spawns, reserves=reserves)


def _names(each: Spawn | Reserve) -> set[str]:
    own = {each.name, each.group} if isinstance(each, Spawn) else set()
    return {name for name in (each.profile.name, *own) if name}
