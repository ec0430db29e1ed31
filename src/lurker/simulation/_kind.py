"""A profile, worked out into what the crowd and the senses need."""

from __future__ import annotations

import math
import reprlib
from typing import TYPE_CHECKING, NamedTuple

from lurker._errors import BadValueError
from lurker._jit import Table, prepare, table
from lurker.geometry._layers import BY_NAME, IMPASSABLE, SOLID
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.navigation.crowd import Gait
from lurker.senses._bodies import block_by_bodies
from lurker.senses._tables import SenseParameters
from lurker.simulation._profile import Profile
from lurker.simulation._sections import Body

if TYPE_CHECKING:
    from lurker._jit import Floats
    from lurker.senses._exposure import AwarenessParameters
    from lurker.simulation._world import World

MOST_TEAMS = 62
_STANDARD = Body()
_SECONDS_TO_TOP_SPEED = 0.25
_WIDTHS_SEEN = 10
_TOUCH = 0.05  # metres; the least reach, since bodies come to rest just short of touching


class Kind(NamedTuple):
    """What all of a world's enemies with one profile share."""

    gait: Gait
    ground: DynamicMesh | None
    costs: Floats
    acuity: Table[SenseParameters]
    keenness: Table[AwarenessParameters] | None
    team: int
    hunts: int
    eye_height: float
    sight_range: float
    chase_angle: float
    sight_mask: int
    strike_mask: int
    strike_reach: float


def as_profile(value: object, name: str = "profile") -> Profile:
    """A profile, from itself or a preset's name."""
    if isinstance(value, Profile):
        return value
    if isinstance(value, str):
        return Profile.preset(value)
    raise BadValueError(f"{name} must be a Profile or a preset's name, not {reprlib.repr(value)}.")


class Kinds:
    """Makes each profile's kind once, and numbers the teams."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._kinds: dict[Profile, Kind] = {}
        self._teams: dict[str, int] = {}
        self._airs: dict[DynamicMesh, int] = {}

    def of(self, profile: Profile) -> Kind:
        """The profile's kind. The first call bakes its mesh."""
        kind = self._kinds.get(profile)
        if kind is None:
            kind = self._kinds[profile] = self._make(profile)
        return kind

    def team(self, name: str) -> int:
        """A team's number."""
        if name not in self._teams and len(self._teams) == MOST_TEAMS:
            raise BadValueError(
                f"A world has at most {MOST_TEAMS} teams, and {name!r} is one more."
            )
        return self._teams.setdefault(name, len(self._teams))

    def hunts(self, kind: Kind, team: str) -> bool:
        """Whether enemies of this kind hunt that team."""
        return bool(kind.hunts >> self.team(team) & 1)

    def _make(self, profile: Profile) -> Kind:
        world, body, movement, sight = self._world, profile.body, profile.movement, profile.sight
        reach = _WIDTHS_SEEN * 2 * body.radius if sight.range is None else sight.range
        world.level._check_scale(body.radius, reach)
        if body.radius == 0 and world.level.dimensions == 3:
            raise BadValueError("body.radius must be more than 0 in a 3D level.")
        team = self.team(profile.team)
        if sight.targets is None:
            hunts = (1 << MOST_TEAMS) - 1 - (1 << team)
        else:
            hunts = sum({1 << self.team(name) for name in sight.targets})
        costs = world._terrain.costs(movement.area_costs, movement.banned_areas)
        top_speed = max(movement.walk_speed, movement.run_speed, 1.0)
        kind = Kind(
            gait=Gait(
                radius=body.radius,
                height=body.height,
                acceleration=movement.acceleration or top_speed / _SECONDS_TO_TOP_SPEED,
                turn_speed=math.radians(movement.turn_speed),
                priority=movement.priority,
                personal_space=movement.personal_space,
                link_speed=movement.link_speed,
                yields=movement.yields,
                costs=tuple(costs.tolist()),
            ),
            ground=world._terrain.ground(size_of(profile)) if movement.navmesh else None,
            costs=costs,
            acuity=table(SenseParameters, 1),
            keenness=world._stealth.keenness_of(profile),
            team=team,
            hunts=hunts,
            eye_height=0.9 * body.height if body.eye_height is None else body.eye_height,
            sight_range=reach,
            chase_angle=_chase_angle(profile),
            sight_mask=sum({BY_NAME.get(name, 0) for name in sight.blocked_by}),
            strike_mask=SOLID if profile.attack.ranged else IMPASSABLE,
            strike_reach=max(profile.attack.reach, _TOUCH),
        )
        self._fill_acuity(kind, profile)
        world._stealth.make_ready(profile)
        return kind

    def _fill_acuity(self, kind: Kind, profile: Profile) -> None:
        sight, hearing, clock = profile.sight, profile.hearing, self._world._clock
        vertical = kind.sight_range if sight.vertical_range is None else sight.vertical_range
        values = {
            "hunts": kind.hunts,
            "range": kind.sight_range,
            "vertical_range": vertical if self._world.level.dimensions == 3 else math.inf,
            "cosine": math.cos(math.radians(sight.angle) / 2),
            "chase_cosine": math.cos(math.radians(kind.chase_angle) / 2),
            "eye_height": kind.eye_height,
            "sensitivity": hearing.sensitivity,
            "muffled": hearing.muffled,
            "reach": kind.strike_reach,
            "scan_ticks": max(round(sight.interval * clock.rate), 1),
            "listen_ticks": max(round(hearing.interval * clock.rate), 1),
            "memory_ticks": min(clock.ticks(profile.memory.duration), 2**31 - 1),
            "air": self._air(profile) if hearing.sensitivity and not hearing.through_walls else -1,
            "sight_mask": kind.sight_mask,
            "strike_mask": kind.strike_mask,
            "blocked_by_bodies": "enemies" in sight.blocked_by,
            "through_walls": hearing.through_walls,
            "relentless": profile.memory.relentless,
        }
        for name, value in values.items():
            kind.acuity[name][0] = value
        if values["blocked_by_bodies"]:
            prepare(block_by_bodies)
            self._world._senses.bodies_block = True

    def _air(self, profile: Profile) -> int:
        """Sound takes the listener's own mesh, unless doorways would be too small for that."""
        size = size_of(profile)
        if size.radius > _STANDARD.radius or not profile.movement.navmesh:
            size = size_of(Profile())
        ground = self._world._terrain.ground(size)
        if ground not in self._airs:
            self._airs[ground] = len(self._airs)
            self._world._senses.airs.append(ground.distances)
        return self._airs[ground]


def _chase_angle(profile: Profile) -> float:
    """One that walks round its target has to keep it in view meanwhile."""
    sight = profile.sight
    if sight.chase_angle is None:
        return 360.0 if profile.group.surround else sight.angle
    return max(sight.chase_angle, sight.angle)


def size_of(profile: Profile) -> BodySize:
    """What a profile's mesh is baked for."""
    body = profile.body
    return BodySize(body.radius, body.height, body.climb, body.slope)
