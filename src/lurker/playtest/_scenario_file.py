"""Reading a scenario from TOML, or from the markers of a bare level."""

from __future__ import annotations

import inspect
import os
import textwrap
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lurker._checks import text, whole
from lurker._errors import BadFileError, BadValueError, suggest
from lurker._storage import MEGABYTE, decode_text, read_bytes
from lurker.geometry._frame import Point
from lurker.levels._level import Level
from lurker.levels._load import load_level
from lurker.playtest import _keys
from lurker.playtest._avatar import Abilities
from lurker.playtest._keys import Check, Geometry, amount, flag, read, tables, unchecked, under
from lurker.playtest._markers import read_cast
from lurker.playtest._setup import Fitting, Reserve, Setup, Spawn, named_apart
from lurker.simulation.core._route import NO_ROUTE
from lurker.simulation.profiles._files import parse_toml, preset_texts
from lurker.simulation.profiles._keys import CUSTOM
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.profiles._sections import SECTIONS

VERSION = 1
_LARGEST_FILE = 16 * MEGABYTE
_OVERRIDES = dict.fromkeys(("brain", "team", *SECTIONS, CUSTOM), unchecked)
_MAKERS: dict[str, Any] = {
    "path": load_level,
    "rows": Level.from_grid,
    "outline": Level.from_polygons,
}
_FITTINGS = {
    "doors": ("add_door", "outline", "open height"),
    "obstacles": ("add_obstacle", "outline", "blocks height"),
    "areas": ("add_area", "outline name", "height"),
    "links": ("add_link", "start end", "two_way kind"),
    "lights": ("add_light", "at range", "direction angle intensity on"),
    "hiding_places": ("add_hiding_place", "outline", "height found_within"),
}
"""For each list of tables: the World's method, the keys that it needs, and those that it takes."""
_TOP: dict[str, Check] = {
    "version": unchecked,
    "name": text,
    "seconds": _keys.duration,
    "ambient_light": _keys.share,
    "markers": flag,
    "level": unchecked,
    "player": _keys.table,
    "profiles": _keys.table,
    **dict.fromkeys(("enemies", "pools", *_FITTINGS), tables),
}


def is_scenario(file: Path) -> bool:
    """No level format is TOML."""
    return file.suffix.lower() == ".toml"


def read_setup(file: Path, options: Mapping[str, Any]) -> Setup:
    """``options`` are ``load_level``'s, and take the place of the file's own."""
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
    start, goal, posts = read_cast(setup.level)
    setup = setup._replace(start=setup.start or start, goal=setup.goal or goal)
    return setup.with_posts(posts if enemies else (), setup.start)


def _setup(file: Path, document: dict[str, Any], options: Mapping[str, Any]) -> Setup:
    if (version := whole(document.get("version", VERSION), "version", least=1)) > VERSION:
        raise BadValueError(
            f"this is a version {version} scenario, and this Lurker reads up to version "
            f"{VERSION}. Upgrade Lurker."
        )
    if "level" not in document and not suggest("level", document).startswith("Did"):
        raise BadValueError(
            'this is not a scenario, as it has no level. Begin it with: level = "my_map.tmx"'
        )
    top = read(document, "", _TOP, ["level"])
    level, y_up = _level(top["level"], file.parent, options)
    geometry, profiles = Geometry(level), _Profiles(top.get("profiles", {}), file.parent)
    ends: dict[str, Check] = {"start": geometry.place, "goal": geometry.place}
    player = read(top.get("player", {}), "player", ends | _keys.ABILITIES)
    spawns = _spawns(top.get("enemies", ()), geometry, profiles)
    setup = Setup(
        name=top.get("name", file.stem),
        source=str(file),
        level=level,
        start=player.pop("start", None),
        goal=player.pop("goal", None),
        player=Abilities(**player),
        spawns=spawns,
        reserves=tuple(
            _reserve(where, keys, geometry, profiles, spawns)
            for where, keys in top.get("pools", ())
        ),
        fittings=tuple(
            _fitting(kind, where, keys, geometry)
            for kind in _FITTINGS
            for where, keys in top.get(kind, ())
        ),
        y_up=y_up,
        **{key: top[key] for key in ("ambient_light", "seconds") if key in top},
    )
    return from_markers(setup, top.get("markers", "enemies" not in top))


def _level(given: Any, folder: Path, options: Mapping[str, Any]) -> tuple[Level, bool]:
    """The level, and whether its y runs upwards."""
    given = {"path": given} if isinstance(given, str) else _keys.table(given, "level")
    forms = [form for form in _MAKERS if form in given]
    if len(forms) != 1:
        raise BadValueError(
            'level needs just one of path = "my_map.tmx", rows = """...""" or outline = [...], '
            f"and has: {', '.join(given) or 'no keys'}."
        )
    make = _MAKERS[forms[0]]
    checks: dict[str, Check] = dict.fromkeys(inspect.signature(make).parameters, unchecked)
    checks.pop("markers", None)
    values = read(
        given | dict(options), "level", checks | {"y_up": flag} if "y_up" in checks else checks
    )
    if "path" in values:
        values["path"] = _beside(folder, text(values["path"], "level.path"))
    if isinstance(rows := values.get("rows"), str):
        values["rows"] = textwrap.dedent(rows).strip("\n").split("\n")
    with under("level"):
        return make(**values), values.get("y_up", False)


def _beside(folder: Path, name: str) -> Path:
    return folder / name.replace("\\", "/")


class _Profiles:
    """The file's own profiles, and behind them the presets and profile files."""

    def __init__(self, given: dict[str, Any], folder: Path) -> None:
        self._folder = folder
        self._own: dict[str, Profile] = {}
        for name, keys in given.items():
            where = f"profiles.{name}"
            changes = {"name": name} | _keys.table(keys, where)
            parent = changes.pop("extends", None)
            base = Profile() if parent is None else self.named(parent, f"{where}.extends")
            self._own[name] = _changed(base, changes, where)

    def named(self, value: Any, where: str) -> Profile:
        name, presets = text(value, where), preset_texts()
        if name in self._own or name in presets:
            return self._own.get(name) or Profile.preset(name)
        file = _beside(self._folder, name)
        if os.path.isfile(file) or is_scenario(file):
            return Profile.load(file)
        raise BadValueError(
            f"{where}: {name!r} is not a preset, a file, or a [profiles] table defined before it. "
            + suggest(name, [*self._own, *presets])
        )

    def taken_from(self, values: dict[str, Any], where: str, otherwise: str) -> Profile:
        """The profile that a table names, with its overrides. Those keys are removed."""
        base = self.named(values.pop("profile", otherwise), f"{where}.profile")
        return _changed(base, {key: values.pop(key) for key in _OVERRIDES if key in values}, where)


def _changed(base: Profile, changes: dict[str, Any], where: str) -> Profile:
    with under(where):
        if "units" in changes:
            raise BadValueError("units is not a profile key: profiles are always in metres.")
        return base.replace(**changes)


def _spawns(given: Any, geometry: Geometry, profiles: _Profiles) -> tuple[Spawn, ...]:
    checks: dict[str, Check] = {"name": text, "profile": unchecked, "group": _group}
    checks |= {"at": geometry.place, "facing": geometry.vector}
    checks |= {"route": geometry.route, "graph": geometry.graph}
    spawns = []
    for where, keys in given:
        values = read(keys, where, _OVERRIDES | checks)
        group = values.pop("group", None)  # its name here, and not the profile's section
        profile = profiles.taken_from(values, where, "guard")
        if "route" in values and "graph" in values:
            raise BadValueError(f"{where} has both a route and a graph. Keep one.")
        route = values.setdefault("route", values.pop("graph", NO_ROUTE))
        if "at" not in values and not route.points:
            raise BadValueError(f"{where} has no place. Add at = [x, y], or a route to start on.")
        values = {"name": "", "at": next(iter(route.points), None)} | values
        spawns.append(Spawn(profile=profile, group=group, **values))
    return named_apart(spawns)


def _group(value: Any, name: str) -> str:
    if isinstance(value, dict):
        raise BadValueError(
            f"{name} is the name of its group. Put the keys of a profile's [group] in [profiles]."
        )
    return text(value, name)


def _reserve(
    where: str, keys: Any, geometry: Geometry, profiles: _Profiles, spawns: tuple[Spawn, ...]
) -> Reserve:
    def home(value: Any, name: str) -> Point | str:
        names = [spawn.name for spawn in spawns]
        try:
            return str(value) if value in names else geometry.place(value, name)
        except BadValueError as error:
            if not (names and isinstance(value, str)):
                raise
            raise BadValueError(f"{error} Nor is it an enemy. {suggest(value, names)}") from None

    checks: dict[str, Check] = {"profile": unchecked, "home": home, "interval": amount}
    checks |= {"size": partial(whole, least=1), "burst": partial(whole, least=0)}
    values = read(keys, where, checks | {"released_by": _names} | _OVERRIDES, ["size", "home"])
    return Reserve(where, profiles.taken_from(values, where, "chaser"), values.pop("home"), values)


def _names(value: Any, name: str) -> tuple[str, ...]:
    return tuple(text(each, name) for each in (value if isinstance(value, list) else [value]))


def _fitting(kind: str, where: str, keys: Any, geometry: Geometry) -> Fitting:
    checks: dict[str, Check] = {"outline": geometry.line, "direction": geometry.vector}
    checks |= dict.fromkeys(("at", "start", "end"), geometry.place)
    checks |= dict.fromkeys(("open", "on", "two_way"), flag)
    checks |= dict.fromkeys(("name", "kind", "blocks"), text)
    method, needed, optional = _FITTINGS[kind]
    taken = {key: checks.get(key, amount) for key in f"{needed} {optional}".split()}
    return Fitting(where, method, read(keys, where, taken, needed.split()))
