"""The file watcher, which stands between ``world.step`` and the schedule."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from time import monotonic
from typing import Any, NamedTuple

from lurker._errors import BrainError, warn
from lurker.brains._brain import Brain
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.core._system import System
from lurker.simulation.reloading._modules import BrainModules, Reference
from lurker.simulation.reloading._profiles import ProfileFiles, TakeProfiles
from lurker.simulation.systems.thinking._system import ThinkingSystem

POLL = 0.25
"""Seconds between looks at the files, by the wall's clock or the world's, whichever is faster."""


class Outcome(NamedTuple):
    """What came of an edit."""

    text: str
    taken: bool


class FileWatcher(System):
    """Polls files between steps. It joins the systems only to hear of each profile that is given.

    Attributes:
        latest: What came of the latest edit, for a game to show.
    """

    def __init__(
        self, core: Core, thinking: ThinkingSystem, take: TakeProfiles, brains: Any
    ) -> None:
        several = isinstance(brains, Iterable) and not isinstance(brains, str | Mapping)
        modules: Iterable[Reference] = brains if several else () if brains is None else (brains,)
        self._core, self._thinking = core, thinking
        self._modules = BrainModules(core.brains, modules)
        self._profiles = ProfileFiles(core, take, self._report)
        self._newcomers: dict[EnemyState, None] = {}
        self._due_by_wall = self._due_by_world = 0.0
        self.latest: Outcome | None = None
        self._profiles.adopt(core.roster.enemies.values())

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy.profile.source is not None:
            self._newcomers[enemy] = None

    def advance(self, seconds: float) -> list[Any]:
        """Take any edits, and then step."""
        schedule = self._core.schedule
        schedule.need_between_steps("step")
        self._due_by_world -= seconds
        if self._due_by_world <= 0 or monotonic() >= self._due_by_wall:
            self._poll()
        if self._newcomers:
            newcomers, self._newcomers = self._newcomers, {}
            self._profiles.adopt(newcomers)
        end = self._core.clock.now + seconds
        while True:
            try:
                return schedule.advance(seconds)
            except BrainError as error:
                # A slip such as a misspelt name shows only when its line runs.
                if not self._modules.are_to_blame(error):
                    raise
                complaint = self._modules.located(error.__cause__ or error)
                self._install(self._modules.go_back())
                self._report(complaint, False)
                seconds = max(end - self._core.clock.now, 0.0)

    def _poll(self) -> None:
        self._due_by_wall, self._due_by_world = monotonic() + POLL, POLL
        if self._modules.stamps.changed():
            self._reload_brains()
        self._profiles.poll()

    def _reload_brains(self) -> None:
        try:
            brains = self._modules.run_again()
        except (Exception, SystemExit) as error:
            self._report(self._modules.located(error), False)
            return
        if witness := self._core.schedule.witness:
            witness.lose_track(f"{self._modules.names} was edited, and a recording holds no code.")
        self._install(brains)
        self._report(f"Reloaded {self._modules.names}.", True)
        self._profiles.retry()

    def _install(self, brains: Mapping[str, Brain]) -> None:
        self._core.brains.replace(brains)
        for enemy in list(self._core.roster.enemies.values()):
            if enemy.alive and self._thinking.head(enemy).name in brains:
                self._thinking.renew(enemy)

    def _report(self, text: str, taken: bool) -> None:
        self.latest = Outcome(text, taken)
        if witness := self._core.schedule.witness:
            witness.remark(text)
        if not taken:
            # Python shows a given warning once, so the time lets the same slip be told again.
            warn(f"{text} The game goes on as it was (at {self._core.clock.now:.2f} s).")


def watcher_of(core: Core) -> FileWatcher | None:
    """A world's watcher, if it has one."""
    return next((each for each in core.systems if isinstance(each, FileWatcher)), None)


def set_watcher(core: Core, new: FileWatcher | None) -> None:
    """Replace a world's watcher, or with None take it away."""
    old = watcher_of(core)
    core.systems[:] = [each for each in (*core.systems, new) if each and each is not old]
