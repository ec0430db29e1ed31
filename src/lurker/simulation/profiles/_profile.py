"""The numbers that make one kind of enemy."""

from __future__ import annotations

import functools
import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from lurker._checks import number, text
from lurker._errors import BadFileError, BadValueError, suggest, warn
from lurker._storage import AnyPath, as_path
from lurker.simulation.profiles import _files
from lurker.simulation.profiles._conflicts import check_attack, idle_keys
from lurker.simulation.profiles._keys import (
    ATTACKS,
    CUSTOM,
    NAMES,
    FrozenTable,
    Settings,
    checked,
    merged,
)
from lurker.simulation.profiles._sections import SECTIONS, Attack, Sections

if TYPE_CHECKING:
    from lurker.levels._level import Level


@functools.cache
def _defaults() -> Settings:
    sections = checked({name: section() for name, section in SECTIONS.items()})
    return {"name": "enemy", "brain": None, "team": "enemy", ATTACKS: {}, CUSTOM: {}} | sections


class Profile(Sections):
    """One kind of enemy's body, senses and habits, in metres, seconds and degrees.

    A profile never changes; `replace` makes a new one. A bare ``Profile()`` has a body and
    senses but no brain, so it obeys orders. It takes the same keywords as `replace`::

        sniper = lurker.Profile.preset("guard").replace(sight={"range": 40, "angle": 30})
        sniper.sight.range  # 40.0

    Attributes:
        name: Its kind, as a pool's ``released_by`` and a door's ``opened_by`` know it.
        brain: The name of a preset's brain or of one given to the world, or None.
        team: Its side. By default an enemy hunts every team but its own.
        attacks: Its named attacks, with the keys of ``attack``, which any of them replace.
        custom: The game's own settings, which Lurker keeps but does not read.
        source: The file that it was loaded from, if any. Equality ignores it.
    """

    name: str
    brain: str | None
    team: str
    attacks: Mapping[str, Attack]
    custom: Mapping[str, Any]
    source: Path | None

    _settings: Settings
    _changes: Settings  # what was replaced since loading, to be replaced again on reloading
    _identity: tuple[object, ...]
    _hash: int

    def __init__(self, *, units: Level | float | None = None, **settings: Any) -> None:
        self._fill(given := checked(settings, _units_per_metre(units)), None, {})
        _heeded(self, given)

    def _fill(self, given: Settings, source: Path | None, changes: Settings) -> None:
        vars(self).update(_attributes(given, source, changes))

    @staticmethod
    def preset(name: str) -> Profile:
        """One of the enemies that ship with Lurker, such as ``"guard"``."""
        names = _files.preset_texts()
        if text(name, "A preset's name") not in names:
            fix = "Use Profile.load() for a file." if "." in name else suggest(name, names)
            raise BadValueError(f"There is no preset named {name!r}. {fix}")
        return _preset(name)

    @classmethod
    def load(cls, path: AnyPath) -> Profile:
        """Read a TOML file. With ``extends``, it starts from a preset or from another file.

        Raises:
            BadFileError: It names the file, the key and the likely fix.
        """
        file = as_path(path)
        settings = _files.read_file(file)
        try:
            profile = _made(cls, settings, Path(os.path.abspath(file)), {})
        except BadValueError as error:
            raise BadFileError(f"{file}: {error}") from None
        return _heeded(profile, _files.own_settings(file), f"{file}: ")

    def replace(self, *, units: Level | float | None = None, **changes: Any) -> Profile:
        """A copy with some keys changed: ``profile.replace(team="red", sight={"range": 12})``.

        Args:
            units: A level, or its ``units_per_metre``. The lengths and speeds given here are
                then in the game's units, such as pixels.
            changes: ``name``, ``brain``, ``team``, or a section with a dict of the keys to change.
        """
        new = checked(changes, _units_per_metre(units))
        since_loading = merged(self._changes, new) if self.source else {}
        profile = _made(type(self), merged(self._settings, new), self.source, since_loading)
        return _heeded(profile, new)

    def to_toml(self) -> str:
        """Every key with its unit and meaning, as a file that `load` reads back."""
        return _files.as_toml(self._settings)

    def __getstate__(self) -> dict[str, Any]:
        """As JSON, for saves and pickles. Only "settings" bears on how it behaves."""
        source = None if self.source is None else str(self.source)
        data = {"settings": self._settings, "source": source, "changes": self._changes}
        plain: dict[str, Any] = json.loads(json.dumps(data, sort_keys=True))
        return plain

    def __setstate__(self, data: Mapping[str, Any]) -> None:
        """Keys added since the data was written get their defaults."""
        source = Path(data["source"]) if data.get("source") else None
        self._fill(checked(data["settings"]), source, checked(data.get("changes", {})))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A profile cannot be changed. Make a new one with profile.replace().")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Profile) and self._identity == other._identity)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"<Profile {self.name!r}, brain {self.brain!r}, team {self.team!r}>"


def _attributes(given: Settings, source: Path | None, changes: Settings) -> dict[str, Any]:
    settings = merged(_defaults(), given)
    named = sorted(item for item in settings[ATTACKS].items() if item[1] is not None)
    settings[ATTACKS] = {name: _defaults()["attack"] | keys for name, keys in named}
    public = {name: settings[name] for name in NAMES}
    public |= {name: section(**settings[name]) for name, section in SECTIONS.items()}
    public[ATTACKS] = FrozenTable(
        (name, SECTIONS["attack"](**keys)) for name, keys in settings[ATTACKS].items()
    )
    for where, attack in (
        ("attack", public["attack"]),
        *((f"{ATTACKS}.{n}", it) for n, it in public[ATTACKS].items()),
    ):
        check_attack(where, attack)
    public[CUSTOM] = FrozenTable(sorted(settings[CUSTOM].items()))
    identity = tuple(public.values())
    private = {"_settings": settings, "_changes": changes, "_identity": identity}
    return public | private | {"source": source, "_hash": hash(identity)}


def _made(kind: type[Profile], given: Settings, source: Path | None, changes: Settings) -> Profile:
    profile = kind.__new__(kind)
    vars(profile).update(_attributes(given, source, changes))
    return profile


def _heeded(profile: Profile, given: Settings, where: str = "") -> Profile:
    for message in idle_keys(given, profile):
        warn(where + message)
    return profile


def profile_to_data(profile: Profile) -> dict[str, Any]:
    """A profile as JSON."""
    return profile.__getstate__()


def profile_from_data(data: Mapping[str, Any]) -> Profile:
    """The reverse of `profile_to_data`."""
    profile = Profile.__new__(Profile)
    profile.__setstate__(data)
    return profile


def reloaded(profile: Profile, read: Settings | None = None) -> Profile:
    """What a profile's file now says, with the same replacements made. With no file, itself.

    ``read`` is the file's settings, if they are at hand.
    """
    if profile.source is None:
        return profile
    changes = checked(profile_to_data(profile)["changes"])
    settings = merged(read or _files.read_file(profile.source), changes)
    return _made(type(profile), settings, profile.source, changes)


def as_profile(value: object, name: str = "profile") -> Profile:
    """A profile, from itself or a preset's name."""
    if isinstance(value, Profile):
        return value
    if isinstance(value, str):
        return Profile.preset(value)
    raise BadValueError(f"{name} must be a Profile or a preset's name, not {reprlib.repr(value)}.")


def named_or_loaded(name: str) -> Profile:
    """The preset or the file that a command's argument names."""
    is_file = os.path.isfile(name) or any(mark in name for mark in "./\\")
    if is_file and name not in _files.preset_texts():
        return Profile.load(name)
    return Profile.preset(name)


@functools.cache
def _preset(name: str) -> Profile:
    return _made(Profile, _files.read_preset(name), None, {})


def _units_per_metre(units: Level | float | None) -> float:
    if units is None:
        return 1.0
    return number(getattr(units, "units_per_metre", units), "units (a level, or a scale)", above=0)


Kinds = Iterable[Profile | str] | Profile | str
"""Profiles, or their names, or one of either."""


def kinds_in(kinds: Kinds, argument: str) -> tuple[str, ...]:
    """The names of some profiles. They are sorted, since they may come as a set."""
    several = isinstance(kinds, Iterable) and not isinstance(kinds, str)
    given: Any = kinds if several else (kinds,)
    names = (each.name if isinstance(each, Profile) else each for each in given)
    return tuple(sorted(text(name, f"Each of {argument}") for name in names))
