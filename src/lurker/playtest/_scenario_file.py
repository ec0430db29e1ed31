"""Reading a scenario from TOML, or from the markers of a bare level."""

from __future__ import annotations

import inspect
import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from lurker._checks import text
from lurker._errors import BadFileError, BadValueError, suggest
from lurker._presets import RESERVED
from lurker._storage import MEGABYTE, decode_text, read_bytes
from lurker.geometry._frame import Point
from lurker.levels._level import Level
from lurker.levels._load import load_level
from lurker.playtest._keys import Geometry, check_names, checked, numbered, read, under
from lurker.playtest._markers import read_cast
from lurker.playtest._schema import (
    FIXTURES,
    VERSION,
    Abilities,
    DirectorTable,
    Document,
    EnemyTable,
    PlayerTable,
    PoolTable,
    Table,
)
from lurker.playtest._setup import Fixture, Reserve, Setup, Spawn, named_apart
from lurker.simulation.core._route import Route
from lurker.simulation.profiles._files import parse_toml, preset_texts
from lurker.simulation.profiles._keys import ATTACKS, CUSTOM
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.profiles._sections import SECTIONS

_LARGEST_FILE = 16 * MEGABYTE
_OVERRIDES = ("brain", "team", *SECTIONS, ATTACKS, CUSTOM)
_MAKERS: dict[str, Any] = {
    "path": load_level,
    "rows": Level.from_grid,
    "outline": Level.from_polygons,
}


def is_scenario(file: Path) -> bool:
    """Whether a file is a scenario and not a level. No level format is TOML."""
    return file.suffix.lower() == ".toml"


def read_setup(file: Path, options: Mapping[str, Any]) -> Setup:
    """A scenario or a bare level. ``options`` are ``load_level``'s, and override the file's."""
    if not is_scenario(file):
        level = load_level(file, **options)
        return from_markers(Setup(file.stem, str(file), level, y_up=bool(options.get("y_up"))))
    document = parse_toml(decode_text(read_bytes(file, _LARGEST_FILE)), str(file))
    try:
        return _setup(file, document, options)
    except (BadValueError, BadFileError) as error:
        raise BadFileError(f"{file}: {error}") from None


def from_markers(setup: Setup, enemies: bool = True) -> Setup:
    """With the start, the goal and the enemies that the level's markers give."""
    if setup.level.side_view:
        raise BadValueError(
            "Scenarios, playtests and audits do not work in a side view: their bots walk on ground "
            "that is seen from above. To watch a map played, run lurker demo MAP --side-view."
        )
    start, goal, posts = read_cast(setup.level)
    setup = setup._replace(start=setup.start or start, goal=setup.goal or goal)
    return setup.with_posts(posts if enemies else (), setup.start)


def _setup(file: Path, document: dict[str, Any], options: Mapping[str, Any]) -> Setup:
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise BadValueError(
            f"this is a version {version} scenario, and this Lurker reads up to version "
            f"{VERSION}. Upgrade Lurker."
        )
    if "level" not in document and not suggest("level", document).startswith("Did"):
        raise BadValueError(
            'this is not a scenario, as it has no level. Begin it with: level = "my_map.tmx"'
        )
    top = read(document, "", Document)
    level, y_up = _level(top.level, file.parent, options)
    geometry, profiles = Geometry(level), _Profiles(top.profiles, file.parent)
    player = msgspec.structs.asdict(read(top.player, "player", PlayerTable, geometry))
    spawns = named_apart(
        [_spawn(*each, geometry, profiles) for each in numbered("enemies", top.enemies or ())]
    )
    setup = Setup(
        name=top.name or file.stem,
        source=str(file),
        level=level,
        start=player.pop("start"),
        goal=player.pop("goal"),
        player=Abilities(**player),
        spawns=spawns,
        reserves=tuple(
            _reserve(*each, geometry, profiles, spawns) for each in numbered("pools", top.pools)
        ),
        fixtures=tuple(
            Fixture(where, method, _given(read(keys, where, schema, geometry)))
            for kind, (method, schema) in FIXTURES.items()
            for where, keys in numbered(kind, getattr(top, kind))
        )
        + _director(top.director, geometry, profiles),
        ambient_light=top.ambient_light,
        seconds=top.seconds,
        y_up=y_up,
    )
    return from_markers(setup, top.enemies is None if top.markers is None else top.markers)


def _director(keys: Table | None, geometry: Geometry, profiles: _Profiles) -> tuple[Fixture, ...]:
    if keys is None:
        return ()
    options = _given(read(keys, "director", DirectorTable, geometry))
    cast = [profiles.named(name, "director.profiles") for name in options["profiles"]]
    if "waves" in options:
        options["waves"] = [_wave(each, profiles) for each in options["waves"]]
    return (Fixture("director", "add_director", options | {"profiles": cast}),)


def _wave(given: int | str | tuple[str, ...], profiles: _Profiles) -> int | list[Profile]:
    if isinstance(given, int):
        return given
    names = (given,) if isinstance(given, str) else given
    return [profiles.named(name, "director.waves") for name in names]


def _given(table: msgspec.Struct) -> dict[str, Any]:
    return {key: each for key, each in msgspec.structs.asdict(table).items() if each is not None}


def _level(given: Any, folder: Path, options: Mapping[str, Any]) -> tuple[Level, bool]:
    """The level, and whether its y runs upwards."""
    given = {"path": given} if isinstance(given, str) else checked(given, "level", Table)
    forms = [form for form in _MAKERS if form in given]
    if len(forms) != 1:
        raise BadValueError(
            'level needs just one of path = "my_map.tmx", rows = """...""" or outline = [...], '
            f"and has: {', '.join(given) or 'no keys'}."
        )
    make = _MAKERS[forms[0]]
    values = given | dict(options)
    check_names(
        values, "level", [key for key in inspect.signature(make).parameters if key != "markers"]
    )
    y_up = checked(values.get("y_up", False), "level.y_up", bool)
    if "path" in values:
        values["path"] = _beside(folder, text(values["path"], "level.path"))
    if isinstance(rows := values.get("rows"), str):
        values["rows"] = textwrap.dedent(rows).strip("\n").split("\n")
    with under("level"):
        return make(**values), y_up


def _beside(folder: Path, name: str) -> Path:
    return folder / name.replace("\\", "/")


class _Profiles:
    """The file's own profiles, and behind them the presets and profile files."""

    def __init__(self, given: dict[str, Any], folder: Path) -> None:
        self._folder = folder
        self._own: dict[str, Profile] = {}
        for name, keys in given.items():
            where = f"profiles.{name}"
            changes = {"name": name} | checked(keys, where, Table)
            parent = changes.pop("extends", None)
            base = Profile() if parent is None else self.named(parent, f"{where}.extends")
            self._own[name] = _changed(base, changes, where)

    def named(self, value: Any, where: str) -> Profile:
        name, presets = text(value, where), preset_texts()
        if name in self._own:
            return self._own[name]
        file = _beside(self._folder, name)
        if name not in RESERVED and (os.path.isfile(file) or is_scenario(file)):
            return Profile.load(file)
        if name in presets:
            return Profile.preset(name)
        raise BadValueError(
            f"{where}: {name!r} is not a preset, a file, or a [profiles] table defined before it. "
            + suggest(name, [*self._own, *presets])
        )

    def overridden(self, name: str, keys: Table, where: str) -> Profile:
        """The profile that a table names, with those of its ``keys`` that are a profile's."""
        base = self.named(name, f"{where}.profile")
        return _changed(base, {key: keys[key] for key in _OVERRIDES if key in keys}, where)


def _changed(base: Profile, changes: dict[str, Any], where: str) -> Profile:
    with under(where):
        if "units" in changes:
            raise BadValueError("units is not a profile key: profiles are always in metres.")
        return base.replace(**changes)


def _spawn(where: str, keys: Table, geometry: Geometry, profiles: _Profiles) -> Spawn:
    # Here ``group`` is a name, and not the profile's section.
    if isinstance(keys.get("group"), dict):
        raise BadValueError(
            f"{where}.group is the name of its group. "
            "Put the keys of a profile's [group] in [profiles]."
        )
    enemy = read(keys, where, EnemyTable, geometry, _OVERRIDES)
    own = {key: value for key, value in keys.items() if key != "group"}
    profile = profiles.overridden(enemy.profile, own, where)
    if "route" in keys and "graph" in keys:
        raise BadValueError(f"{where} has both a route and a graph. Keep one.")
    route = enemy.graph or Route(enemy.route or ())
    if enemy.at is None and not route.points:
        raise BadValueError(f"{where} has no place. Add at = [x, y], or a route to start on.")
    return Spawn(enemy.name, profile, enemy.at or route.points[0], route, enemy.facing, enemy.group)


def _reserve(
    where: str, keys: Table, geometry: Geometry, profiles: _Profiles, spawns: tuple[Spawn, ...]
) -> Reserve:
    options = _given(read(keys, where, PoolTable, geometry, _OVERRIDES))
    home = _home(options.pop("home"), f"{where}.home", geometry, [each.name for each in spawns])
    return Reserve(where, profiles.overridden(options.pop("profile"), keys, where), home, options)


def _home(value: Any, where: str, geometry: Geometry, enemies: list[str]) -> Point | str:
    try:
        return str(value) if value in enemies else geometry.place(value, where)
    except BadValueError as error:
        if not (enemies and isinstance(value, str)):
            raise
        raise BadValueError(f"{error} Nor is it an enemy. {suggest(value, enemies)}") from None
