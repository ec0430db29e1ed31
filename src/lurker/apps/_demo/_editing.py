"""Hot reload in the demo: of its scenario and its level, besides a world's profiles and brains."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from lurker import LurkerError, Profile, World
from lurker._errors import warn
from lurker._storage import Stamps, cache_folder
from lurker.apps._demo._game import Game, Setting
from lurker.playtest._scenario import setup_of
from lurker.playtest._setup import Setup
from lurker.simulation.api._handle import core_of
from lurker.simulation.profiles._profile import reloaded
from lurker.simulation.reloading._profiles import located, texts_of
from lurker.simulation.reloading._watcher import POLL, Outcome, watcher_of


class _Playing(Protocol):
    world: World


S = TypeVar("S")
G = TypeVar("G", bound=_Playing)


class Editing(Generic[S, G]):
    """Loads the demo's setting, and again whenever a file of it is saved.

    Args:
        load: Reads the files.
        edited: Gives the game to go on with, for a new setting.
        brains: The ``module:name`` of the user's brains, if any.
    """

    def __init__(
        self, load: Callable[[], S], edited: Callable[[G, S], G], brains: str | None = None
    ) -> None:
        self._load, self._edited, self._brains = load, edited, brains
        self._stamps, self._waited = Stamps(), 0.0
        self._heard: Outcome | None = None
        self._news: Outcome | None = None
        self.setting = self._read()
        self._texts = texts_of(self._stamps)

    def watch(self, game: G) -> None:
        """Have a new game's world watch its own files."""
        game.world.watch_files(self._brains)

    def poll(self, game: G, seconds: float) -> G:
        """Let real time pass, and return the game to go on with."""
        self._waited += seconds
        if self._waited < POLL:
            return game
        self._waited = 0.0
        if not (saved := self._stamps.changed()):
            return game
        try:
            game = self._edited(game, setting := self._read())
        except LurkerError as error:
            text = located(str(error), texts_of(self._stamps), self._texts)
            self._news = Outcome(text, False)
            warn(f"{text} The game goes on as it was (at {game.world.time:.2f} s).")
            return game
        self.setting, self._texts = setting, texts_of(self._stamps)
        self._news = Outcome(f"Reloaded {', '.join(each.name for each in saved)}.", True)
        return game

    def take_news(self, game: G) -> Outcome | None:
        """What came of an edit since the last call, if there was one."""
        watcher = watcher_of(core_of(game.world))
        if watcher and watcher.latest and watcher.latest is not self._heard:
            self._news = self._heard = watcher.latest
        news, self._news = self._news, None
        return news

    def _read(self) -> S:
        with self._stamps.taking():
            setting = self._load()
        # The first file is the user's. Other TOML files are profiles, which the world watches.
        for place, file in enumerate(self._stamps.files):
            if (place and file.suffix.lower() == ".toml") or _is_cached(file):
                self._stamps.forget(file)
        return setting


def edited_game(game: Game, setting: Setting) -> Game:
    """The same game if only profiles differ. Otherwise a new one, with the player where it was."""
    if (changes := _retuned(game.setting, setting)) is None:
        fresh = Game(setting)
        if game.outcome is None and fresh.level.up == game.level.up:
            floor = fresh.level.navmesh(fresh.avatar.profile)  # A wall may stand there now.
            fresh.player.warp(floor.nearest(game.player.position))
        return fresh
    core = core_of(game.world)
    for profile in changes.values():  # So that either all change, or none.
        core.brains.check(profile)
        core.roster.archetype(profile)
    for enemy in game.world.enemies:
        if enemy.alive and enemy.profile in changes:
            enemy.profile = changes[enemy.profile]
    game.setting = setting
    return game


def _retuned(old: Setting, new: Setting) -> dict[Profile, Profile] | None:
    """What became of each enemy's profile, if nothing else differs."""
    if old.scenario is None or new.scenario is None:
        return None
    before, after = setup_of(old.scenario), setup_of(new.scenario)
    if _without_profiles(before).digest() != _without_profiles(after).digest():
        return None
    # The world has kept up with profiles' own files, so the old ones are read again to match.
    spawns = zip(before.spawns, after.spawns, strict=True)
    pairs = {(reloaded(a.profile), b.profile) for a, b in spawns}
    if len(dict(pairs)) < len(pairs):  # Enemies that were alike now differ.
        return None
    return {a: b for a, b in pairs if a != b}


def _without_profiles(setup: Setup) -> Setup:
    return setup._replace(spawns=tuple(each._replace(profile=Profile()) for each in setup.spawns))


def _is_cached(file: Path) -> bool:
    return file.absolute().is_relative_to(cache_folder().absolute())
