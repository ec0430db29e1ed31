"""The tables of a scenario file, with each key's type and limits, which msgspec checks.

A key that defaults to None is left to the method of ``World`` that takes it.
"""

from __future__ import annotations

import sys
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from lurker.simulation.profiles._body import STANDARD
from lurker.simulation.profiles._profile import Profile

VERSION = 1
_LARGE = 1e6  # Also what refuses NaN and infinity.
_LONGEST_JUMP = 1e3  # metres, as in a profile
_LONGEST_WAIT = 3600.0

Name = Annotated[str, Meta(min_length=1)]
Amount = Annotated[float, Meta(ge=0.0, le=sys.float_info.max)]
Share = Annotated[float, Meta(ge=0.0, le=1.0)]
Positive = Annotated[float, Meta(gt=0.0, le=_LARGE)]
Reach = Annotated[float, Meta(ge=0.0, le=_LARGE)]
Table = dict[str, Any]

# These depend on the level's axes and markers, so the method of `Geometry` so named checks them.
Vector = Annotated[Any, Meta(extra={"geometry": "vector"})]
Place = Annotated[Any, Meta(extra={"geometry": "place"})]
Line = Annotated[Any, Meta(extra={"geometry": "line"})]
Graph = Annotated[Any, Meta(extra={"geometry": "graph"})]


class Document(Struct, kw_only=True):
    """The top of the file."""

    version: Annotated[int, Meta(ge=1)] = VERSION
    name: Name | None = None
    seconds: Positive = 120.0
    ambient_light: Share = 1.0
    markers: bool | None = None
    level: Any
    player: Table = {}
    profiles: Table = {}
    enemies: list[Table] | None = None
    pools: list[Table] = []
    director: Table | None = None
    doors: list[Table] = []
    obstacles: list[Table] = []
    areas: list[Table] = []
    links: list[Table] = []
    lights: list[Table] = []
    hiding_places: list[Table] = []


Gait = Literal["sneak", "walk", "run"]


class Abilities(Struct, frozen=True, kw_only=True):
    """The player's numbers, in metres and seconds."""

    health: Positive = 100.0
    radius: Positive = STANDARD.radius
    height: Positive = STANDARD.height
    sneak_height: Positive = 1.1
    sneak_speed: Positive = 1.4
    walk_speed: Positive = 2.5
    run_speed: Positive = 5.8
    sneak_noise: Reach = 1.0
    walk_noise: Reach = 5.0
    run_noise: Reach = 14.0
    sight_range: Reach = 30.0
    hearing_range: Reach = 8.0
    throw_range: Reach = 10.0
    throw_noise: Reach = 9.0
    attack_reach: Reach = 8.0
    attack_damage: Reach = 25.0
    attack_cooldown: Positive = 0.5
    attack_accuracy: Share = 0.8
    attack_noise: Reach = 12.0
    jump_height: Annotated[float, Meta(ge=0.0, le=_LONGEST_JUMP)] = 0.0
    jump_distance: Annotated[float, Meta(ge=0.0, le=_LONGEST_JUMP)] = 0.0
    drop_height: Reach = 0.0
    goal_radius: Positive = 1.0
    latest_entry: Annotated[float, Meta(ge=0.0, le=_LONGEST_WAIT)] = 20.0

    def speed(self, gait: Gait) -> float:
        """Metres a second at a gait."""
        return {"sneak": self.sneak_speed, "walk": self.walk_speed, "run": self.run_speed}[gait]

    def noise(self, gait: Gait) -> float:
        """How far footsteps carry at a gait."""
        return {"sneak": self.sneak_noise, "walk": self.walk_noise, "run": self.run_noise}[gait]

    def as_profile(self) -> Profile:
        """A walker of the player's size, for choosing its navmesh."""
        return Profile(name="player", body={"radius": self.radius, "height": self.height})

    def as_jumper(self) -> Profile:
        """`as_profile`, with the player's jumps. Only the audit knows of those: bots walk."""
        keys = ("jump_height", "jump_distance", "drop_height")
        return self.as_profile().replace(movement={key: getattr(self, key) for key in keys})


class PlayerTable(Abilities, frozen=True, kw_only=True):
    """``[player]``"""

    start: Place = None
    goal: Place = None


class EnemyTable(Struct, kw_only=True):
    """``[[enemies]]``, which also takes any key of a profile."""

    name: Name = ""
    profile: Name = "guard"
    group: Name | None = None
    at: Place = None
    facing: Vector = None
    route: Line = None
    graph: Graph = None


class PoolTable(Struct, kw_only=True):
    """``[[pools]]``, which also takes any key of a profile."""

    size: Annotated[int, Meta(ge=1)]
    home: Any  # a place, or an enemy's name
    profile: Name = "chaser"
    burst: Annotated[int, Meta(ge=0)] | None = None
    interval: Amount | None = None
    released_by: tuple[Name, ...] | None = None


class DirectorTable(Struct, kw_only=True):
    """``[director]``. The world checks the values, and has the defaults."""

    profiles: tuple[Name, ...] = ("zombie",)
    max_alive: Any = None
    rate: Any = None
    mob_size: Any = None
    mob_interval: Any = None
    behind: Any = None
    distance: Any = None
    view_range: Any = None
    build_up: Any = None
    peak: Any = None
    relax: Any = None
    peak_intensity: Any = None
    pressure: Any = None
    waves: tuple[int | Name | tuple[Name, ...], ...] | None = None
    spawn_points: Line = None
    route: Line = None


class _Prism(Struct, kw_only=True):
    outline: Line
    height: Amount | None = None


class _Door(_Prism, kw_only=True):
    open: bool | None = None
    opened_by: tuple[Name, ...] | None = None
    open_time: Amount | None = None


class _Obstacle(_Prism, kw_only=True):
    blocks: Name | None = None
    walkable: bool | None = None


class _Area(_Prism, kw_only=True):
    name: Name


class _HidingPlace(_Prism, kw_only=True):
    found_within: Amount | None = None


class _Link(Struct, kw_only=True):
    start: Place
    end: Place
    two_way: bool | None = None
    kind: Name | None = None
    arc: Any = None  # true or a height, which the world checks
    one_at_a_time: bool | None = None


class _Light(Struct, kw_only=True):
    at: Place
    range: Amount
    direction: Vector = None
    angle: Amount | None = None
    intensity: Amount | None = None
    on: bool | None = None


FIXTURES: dict[str, tuple[str, type[Struct]]] = {
    "doors": ("add_door", _Door),
    "obstacles": ("add_obstacle", _Obstacle),
    "areas": ("add_area", _Area),
    "links": ("add_link", _Link),
    "lights": ("add_light", _Light),
    "hiding_places": ("add_hiding_place", _HidingPlace),
}
"""For each list of tables: the method of ``World`` that adds one, and that method's arguments."""
