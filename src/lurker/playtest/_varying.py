"""Changing a scenario's settings by the names that ``--vary`` takes."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any

import msgspec

from lurker._checks import text
from lurker._errors import BadValueError, suggest
from lurker.playtest._keys import checked, read
from lurker.playtest._schema import Abilities, DirectorTable, Share
from lurker.playtest._setup import Reserve, Setup, Spawn
from lurker.simulation.profiles._profile import Profile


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
        elif section == "director":
            setup = _with_director(setup, name, value)
        else:
            setup = _with_profiles(setup, key, value)
    return setup


def _with_director(setup: Setup, name: str, value: Any) -> Setup:
    if not _directed(setup):
        raise BadValueError(f"{setup.source} has no [director], so director.{name} is nothing.")
    keys = [key for key in DirectorTable.__struct_fields__ if key != "profiles"]
    if name not in keys:
        raise BadValueError(f"director.{name} cannot be varied. {suggest(name, keys)}")
    return _redirected(setup, {name: value})


def _director_of(setup: Setup) -> Mapping[str, Any]:
    """The director's arguments, if there is one."""
    return next((it.arguments for it in setup.fixtures if it.method == "add_director"), {})


def _directed(setup: Setup) -> list[Profile]:
    """The profiles that the director spawns."""
    given = _director_of(setup)
    waves = given.get("waves")
    lists = [given.get("profiles"), *(waves if isinstance(waves, list) else ())]
    return [
        it for each in lists if isinstance(each, list) for it in each if isinstance(it, Profile)
    ]


def _redirected(setup: Setup, changes: dict[str, Any]) -> Setup:
    fixtures = (
        each._replace(arguments=each.arguments | changes) if each.method == "add_director" else each
        for each in setup.fixtures
    )
    return setup._replace(fixtures=tuple(fixtures))


def _with_profiles(setup: Setup, key: str, value: Any) -> Setup:
    whose, _, path = key.rpartition(":")
    everyone: list[Spawn | Reserve] = [*setup.spawns, *setup.reserves]
    names = {name for each in everyone for name in _names(each)}
    names |= {profile.name for profile in _directed(setup)}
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

    def recast(cast: Any) -> Any:
        if isinstance(cast, list):
            return [recast(each) for each in cast]
        chosen = isinstance(cast, Profile) and whose in ("", cast.name)
        return cast.replace(**change) if chosen else cast

    spawns, reserves = (tuple(map(changed, group)) for group in (setup.spawns, setup.reserves))
    casts = {key: recast(_director_of(setup).get(key)) for key in ("profiles", "waves")}
    return _redirected(setup._replace(spawns=spawns, reserves=reserves), casts)


def _names(each: Spawn | Reserve) -> set[str]:
    own = {each.name, each.group} if isinstance(each, Spawn) else set()
    return {name for name in (each.profile.name, *own) if name}
