"""The table of named brains, which profiles and saves refer to."""

from __future__ import annotations

import functools
import inspect
import reprlib
from collections.abc import Mapping

from lurker import _presets
from lurker._errors import BadValueError, suggest
from lurker.brains import Node
from lurker.brains._brain import Brain
from lurker.simulation.profiles._profile import Profile

UNNAMED = "unnamed-"


class MissingBrainError(BadValueError):
    """A name that is neither one of the game's brains nor a preset's."""


@functools.cache
def presets() -> Mapping[str, Brain]:
    """The brains that ship with Lurker."""
    return {name: Brain(root) for name, root in _presets.brains().items()}


class BrainTable:
    """One world's brains: the game's own, and behind them the presets."""

    def __init__(self, given: Mapping[str, Node] | None) -> None:
        self._named: dict[str, Brain] = {}
        self._by_root: dict[int, tuple[Node, str]] = {}
        if given is not None and not isinstance(given, Mapping):
            raise BadValueError(
                f"brains must be a dict from names to trees or machines, not {reprlib.repr(given)}."
            )
        for name, root in (given or {}).items():
            self._add(name, root)

    def find(self, name: str) -> Brain:
        """The brain of that name."""
        brain = self._named.get(name) or presets().get(name)
        if brain is None:
            raise MissingBrainError(
                f"There is no brain named {name!r}. {suggest(name, [*self._named, *presets()])} "
                f"Hand over one of your own with brains={{{name!r}: your_brain}}, "
                "or to a command with --brains FILE.py:NAME."
            )
        return brain

    def own(self) -> dict[str, Brain]:
        """The game's own brains, by name."""
        return dict(self._named)

    def replace(self, brains: Mapping[str, Brain]) -> None:
        """Put in edited brains. A root that the game still holds stands for its successor."""
        for name, brain in brains.items():
            self._named[name] = brain
            self._by_root[id(brain.root)] = (brain.root, name)

    def check(self, profile: Profile) -> None:
        """Make sure that a profile's brain exists. The error names the profile's file."""
        try:
            if profile.brain is not None:
                self.find(profile.brain)
        except MissingBrainError as error:
            if profile.source is None:
                raise
            raise MissingBrainError(f"{profile.source}: {error}") from None

    def prepare(self, profile: Profile) -> None:
        """Load what a profile's brain needs. It may have none yet, as ``spawn`` can give one."""
        if profile.brain and (
            brain := self._named.get(profile.brain) or presets().get(profile.brain)
        ):
            brain.start()

    def name_of(self, brain: Node | str) -> str:
        """The name that a save will know a brain by. One with no name is given a number."""
        if isinstance(brain, str):
            if brain not in self._named and brain not in _presets.RESERVED:
                for own in self._named:
                    if own.lower() == brain.lower():
                        raise MissingBrainError(
                            f"The game has no brain named {brain!r}. Did you mean {own!r}?"
                        )
            self.find(brain)
            return brain
        if id(brain) not in self._by_root:
            for name, preset in presets().items():
                if preset.root is brain and name not in self._named:
                    return name
            number = len(self._named) + 1
            while f"{UNNAMED}{number}" in self._named:
                number += 1
            self._add(f"{UNNAMED}{number}", brain)
        return self._by_root[id(brain)][1]

    def recall(self, name: str, digest: str) -> None:
        """Find a saved brain. One with no name is known by its structure, or as the only one."""
        if name.startswith(UNNAMED) and name not in self._named:
            given = list(dict.fromkeys(self._named.values()))
            alike = [brain for brain in given if brain.digest == digest]
            if len(alike or given) == 1:
                self._named[name] = (alike or given)[0]
        self.find(name)

    def _add(self, name: str, root: Node) -> None:
        if not isinstance(root, Node):
            what = reprlib.repr(root)
            if inspect.isfunction(root):
                what = f"the function {root.__name__}. Call it if it makes one, or mark it @action"
            raise BadValueError(
                f"A brain must be a tree or a machine from lurker.brains, not {what}."
            )
        self._named[name] = Brain(root)
        self._by_root[id(root)] = (root, name)
