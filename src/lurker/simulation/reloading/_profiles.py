"""Keeping enemies' profiles in line with their files."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lurker._errors import BadFileError, LurkerError, warn
from lurker._storage import MEGABYTE, Stamps, decode_text, read_bytes
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState, entity_of
from lurker.simulation.profiles._conflicts import idle_keys
from lurker.simulation.profiles._files import own_settings, read_file
from lurker.simulation.profiles._keys import Settings
from lurker.simulation.profiles._profile import Profile, reloaded
from lurker.simulation.systems.pools._pool import PoolState
from lurker.simulation.systems.pools._system import PoolSystem

TakeProfiles = Callable[[list[tuple[Any, Profile]], list[Profile]], None]
"""Gives enemies and pools their new profiles, all or none, in a way that a recording repeats."""
Report = Callable[[str, bool], None]
"""Takes a line about an edit, and whether the edit took effect."""

_MOST_REMEMBERED = 4096  # profiles. A game may make a variant for every enemy that it spawns.


class _Source:
    """A profile's file, with those that it extends.

    Attributes:
        settings: What they said when they last worked, and ``texts`` their words then.
        complaint: What is wrong with them now, if anything.
    """

    def __init__(self) -> None:
        self.stamps = Stamps()
        self.settings: Settings | None = None
        self.texts: dict[Path, str] = {}
        self.complaint = ""


class ProfileFiles:
    """Each file is read by itself, so that a broken one does not hold up the others."""

    def __init__(self, core: Core, take: TakeProfiles, report: Report) -> None:
        self._core, self._take, self._report = core, take, report
        self._sources: dict[Path, _Source] = {}
        # By id, since equality ignores the file. Holding the old profile keeps its id its own.
        self._latest: dict[int, tuple[Profile, Profile]] = {}

    def adopt(self, enemies: Iterable[EnemyState]) -> None:
        """Watch newcomers' files. The game may have spawned them from a profile since edited."""
        living = [each for each in enemies if each.alive]
        for profile in [it.profile for it in living] + [it.profile for it in self._pools()]:
            if (path := profile.source) and path not in self._sources:
                self._sources[path] = _Source()
                self._read(path)
        with contextlib.suppress(LurkerError):  # One that cannot take the edit goes on as it is.
            self._update(living)

    def poll(self) -> None:
        """Read the files that have been saved."""
        for path, source in self._sources.items():
            if source.stamps.changed():
                source.complaint = ""
                self._read(path)

    def retry(self) -> None:
        """Try the broken files again, as they may have named a brain that has now been written."""
        for path, source in self._sources.items():
            if source.complaint:
                self._read(path)

    def _read(self, path: Path) -> None:
        source = self._sources[path]
        before = source.settings
        try:
            with source.stamps.taking():
                source.settings, own = read_file(path), own_settings(path)
            self._latest.clear()
            everyone = self._core.roster.enemies.values()
            users = [it for it in everyone if it.alive and it.profile.source == path]
            changed = self._update(users)
        except LurkerError as error:
            source.settings = before
            self._latest.clear()
            if str(error) != source.complaint:
                source.complaint = str(error)
                self._report(located(str(error), texts_of(source.stamps), source.texts), False)
            return
        source.texts, source.complaint = texts_of(source.stamps), ""
        if changed or before is not None:
            self._report(f"Reloaded {path.name}.", True)
        for message in idle_keys(own, users[0].profile) if changed else ():
            warn(f"{path}: {message}")

    def _update(self, enemies: Iterable[EnemyState]) -> bool:
        pairs = [(each, self._current(each.profile)) for each in enemies if each.alive]
        changed = [(each.handle, new) for each, new in pairs if new is not each.profile]
        pools = [each.profile for each in self._pools()]
        renewed = [self._current(profile) for profile in pools]
        if due := bool(changed) or renewed != pools:
            self._take(changed, renewed)
        return due

    def _current(self, profile: Profile) -> Profile:
        source = self._sources.get(profile.source) if profile.source else None
        if source is None or source.settings is None:
            return profile
        if id(profile) not in self._latest:
            if len(self._latest) >= _MOST_REMEMBERED:
                self._latest.clear()
            new = reloaded(profile, source.settings)
            self._latest[id(profile)] = profile, profile if new == profile else new
        return self._latest[id(profile)][1]

    def _pools(self) -> list[PoolState]:
        return self._core.roster.of_type(PoolState)


def reload_all(core: Core, take: TakeProfiles) -> list[Any]:
    """Read every profile's file again, and give the handles of the enemies that changed."""
    living = [each for each in core.roster.enemies.values() if each.alive]
    pools = [each.profile for each in core.roster.of_type(PoolState)]
    old = {id(profile): profile for profile in [each.profile for each in living] + pools}
    new = {key: reloaded(profile) for key, profile in old.items()}
    changed = [each for each in living if new[id(each.profile)] != each.profile]
    take([(it.handle, new[id(it.profile)]) for it in changed], [new[id(it)] for it in pools])
    return [each.handle for each in changed]


def take_profiles(
    core: Core, system: PoolSystem, enemies: list[tuple[Any, Profile]], pools: list[Profile]
) -> None:
    """Give enemies and pools their new profiles. All that could be refused is tried first."""
    roster = core.roster
    for enemy, profile in enemies:
        roster.check_profile(entity_of(enemy), profile)
    for profile in pools:
        system.make_ready(profile)
    for pool, profile in zip(roster.of_type(PoolState), pools, strict=True):
        system.change_profile(pool, profile)
    for enemy, profile in enemies:
        roster.change_profile(entity_of(enemy), profile)


def texts_of(stamps: Stamps) -> dict[Path, str]:
    """What the TOML files among some say now."""
    texts = {}
    for file in stamps.files:
        with contextlib.suppress(BadFileError):
            if file.suffix.lower() == ".toml":
                texts[file] = decode_text(read_bytes(file, MEGABYTE))
    return texts


def located(message: str, texts: Mapping[Path, str], good: Mapping[Path, str]) -> str:
    """An error's message, led by the file and line at fault.

    TOML's parser keeps no positions, so for a bad key or value that is the line which the message
    speaks of, among those that differ from the ``good`` texts.
    """
    if re.search(r"\bline \d", message):
        return message
    words = message
    for file in texts:
        words = words.replace(f"{file}: ", "")
    suspects = []
    for file, text in texts.items():
        old = {(key, value) for _, key, value in _entries(good.get(file, ""))}
        suspects += [
            (_mentions(words, key, value), file, number)
            for number, key, value in _entries(text)
            if (key, value) not in old
        ]
    if not suspects:
        return message
    _, file, number = max(suspects, key=lambda each: each[0])
    return f"{file}, line {number}: {words}"


def _entries(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, dotted key and value. A heading has no value."""
    section = ""
    for number, whole in enumerate(text.split("\n"), 1):
        key, _, value = (part.strip() for part in whole.partition("="))
        if heading := re.match(r"\[+\s*([^\],]+?)\s*\]", key):
            section = heading[1]
            yield number, section, ""
        elif whole.strip():
            yield number, f"{section}.{key}".lstrip("."), value


def _mentions(message: str, key: str, value: str) -> int:
    """How many of a line's words a message holds."""
    words = set(re.findall(r"\w+", f"{key} {value.partition('#')[0]}"))
    return len(words & set(re.findall(r"\w+", message)))
