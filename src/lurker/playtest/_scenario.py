"""A level with its enemies, and the player's start and goal."""

from __future__ import annotations

import functools
import inspect
import reprlib
from collections.abc import Mapping
from typing import Any

from lurker._checks import text, whole
from lurker._errors import BadValueError, suggest
from lurker._storage import AnyPath, as_path
from lurker.geometry._frame import Point
from lurker.levels._level import Level
from lurker.levels._load import load_level
from lurker.playtest._code import Brains, brains_in
from lurker.playtest._scenario_file import from_markers, read_setup
from lurker.playtest._setup import Setup
from lurker.playtest._varying import varied
from lurker.simulation.api._world import World

_MOST_ENEMIES = 100_000


class Scenario:
    """What `audit`, `play` and `sweep` work on. It never changes.

    ``Scenario(level)`` takes the player, the goal and the enemies from the level's markers.
    `load` reads a scenario file, or does the same for a level file.

    Args:
        level: A level with markers.
        name: What reports call it.
        brains: The game's own brains by name, for profiles that use them. For other processes to
            find them, give the ``"module:name"`` of that dict in its place.
    """

    def __init__(self, level: Level, *, name: str = "level", brains: Brains = None) -> None:
        if not isinstance(level, Level):
            raise BadValueError(
                f"level must be a Level, not {reprlib.repr(level)}. For a file, use Scenario.load."
            )
        brains_in(brains)
        self._setup = from_markers(Setup(text(name, "name"), name, level, brains=brains))

    @classmethod
    def load(cls, path: AnyPath, *, brains: Brains = None, **options: Any) -> Scenario:
        """Read a ``.toml`` scenario, or any level. ``options`` are those of ``load_level``.

        Raises:
            BadFileError: It names the file, the key and the likely fix.
        """
        known = list(inspect.signature(load_level).parameters)[1:]
        for name in options.keys() - known:
            raise BadValueError(f"{name} is not an option of load_level. {suggest(name, known)}")
        brains_in(brains)
        return scenario_from(read_setup(as_path(path), options)._replace(brains=brains), cls)

    @property
    def name(self) -> str:
        """What reports call it."""
        return self._setup.name

    @property
    def level(self) -> Level:
        """Its level."""
        return self._setup.level

    @property
    def start(self) -> Point:
        """Where the player starts. If nothing says, somewhere far from the enemies."""
        return self._ends[0]

    @property
    def goal(self) -> Point:
        """Where the player must get to. If nothing says, a long walk from the start."""
        return self._ends[1]

    def world(self, *, seed: int = 0) -> World:
        """A new world with all that the scenario holds but the player."""
        world = self._setup.furnished(seed)
        self._setup.populate(world)
        return world

    def vary(self, values: Mapping[str, Any]) -> Scenario:
        """A copy with other settings: ``scenario.vary({"sight.range": 20})``.

        A key is a profile's, for every enemy; the same after an enemy's, a group's or a profile's
        name and a colon, as in ``"scout:sight.range"``; ``"player.health"`` and the like; or
        ``"ambient_light"``.
        """
        return scenario_from(varied(self._setup, values), type(self))

    @functools.cached_property
    def _ends(self) -> tuple[Point, Point]:
        return self._setup.ends(self._setup.places(0))

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}, enemies: {len(self._setup.spawns)}>"


def setup_of(scenario: Scenario) -> Setup:
    """A scenario's contents, which users do not see."""
    return scenario._setup  # noqa: SLF001


def scenario_from(setup: Setup, kind: type[Scenario] = Scenario) -> Scenario:
    """The reverse of `setup_of`."""
    scenario = kind.__new__(kind)
    scenario._setup = setup  # noqa: SLF001
    return scenario


def with_random_guards(scenario: Scenario, count: int) -> Scenario:
    """A copy with guards at random places, and none of its own enemies."""
    count = whole(count, "--enemies", least=0, most=_MOST_ENEMIES)
    empty = setup_of(scenario)._replace(spawns=(), reserves=(), brains=None)
    places = empty.places(0)
    start, goal = empty.ends(places)
    posts = places.scattered(["guard"], count, places.nav.nearest(start), goal)
    return scenario_from(empty._replace(start=start, goal=goal).with_posts(posts, start))


def checked_scenario(value: object) -> Scenario:
    """``value``, if it is a scenario."""
    if not isinstance(value, Scenario):
        raise BadValueError(
            f"scenario must be a Scenario, not {reprlib.repr(value)}. "
            "Make one with Scenario.load(path) or Scenario(level)."
        )
    return value
