"""The sneaking bot. It has the map, and knows of enemies only through `Player.enemies`."""

from __future__ import annotations

import enum
import math
from typing import NamedTuple

import numpy as np

from lurker._jit import Bools, Floats, Floats2, table
from lurker.geometry._frame import Inner
from lurker.geometry._layers import OPAQUE
from lurker.levels._level import geometry_of
from lurker.navigation.crowd import Agent
from lurker.playtest._chart import chart_of
from lurker.playtest._cones import Cones
from lurker.playtest._player import Player, Sighting, pilot_of
from lurker.playtest._schema import Gait
from lurker.playtest._spots import Indices
from lurker.playtest._ways import Ways
from lurker.senses._tables import SenseParameters
from lurker.simulation.api._handle import systems_of

_PLAN_EVERY = 0.59
_FORESIGHT = (0.0, 1.5, 3.0)  # seconds
_WALKER_KEPT = 4.0  # seconds for which one that walked out of sight is still reckoned with
_STILL = 0.2  # metres a second
_SENTRY_AFTER = 3.0  # seconds of standing, after which it is not worth waiting for
_MOST_MINDED = 8
_WIDER, _FARTHER, _ELBOW_ROOM = 25.0, 1.0, 1.5  # its margins, in degrees and metres
_DREAD = 40.0  # how many metres it would walk to avoid one in a cone
_WARINESS = 0.15
_LEARNING = 0.04
_HORIZON = 50.0  # metres
_LEG = 3.0  # metres that it walks on one plan
_PATIENCE = (15.0, 35.0)
_DASH = 3.0
_FRIGHT = 2.0
_HUNTING = ("chase", "attack")


class _Danger(enum.IntEnum):
    PASSING = 0  # worth waiting out
    LASTING = 1
    POSSIBLE = 2  # should the enemy turn round


class _Known(NamedTuple):
    """An enemy as it was last seen, in inner units."""

    feet: Inner
    velocity: Inner
    facing: Inner
    eye_height: float
    reach: float
    dark_reach: float
    angle: float
    seen_at: float
    moved_at: float


class Sneak:
    """Goes round the cones of the enemies that it has seen, and waits for patrols to pass.

    It creeps within earshot of them, takes a chance when it has waited long enough, and runs for
    the goal once it is hunted.
    """

    _plan_at = _calm_at = _bold_until = _waited = 0.0

    def __call__(self, player: Player) -> None:
        if not player.time:
            self._begin(player)
        for sighting in player.enemies:
            self._note(sighting)
        if any(each.sees_player or each.state in _HUNTING for each in player.enemies):
            if player.time >= self._calm_at:
                self._plan_at = player.time
            self._calm_at = player.time + _FRIGHT
        if player.time >= self._plan_at:
            self._plan_at = player.time + _PLAN_EVERY
            self._plan()

    def _begin(self, player: Player) -> None:
        self._player, pilot = player, pilot_of(player)
        self._avatar, self._chart = pilot.avatar, chart_of(pilot.scenario)
        self._frame, self._spots = geometry_of(player.level).frame, self._chart.spots
        self._abilities = self._avatar.abilities
        self._collision = systems_of(self._avatar.world).terrain.collision
        self._cones = Cones(
            self._collision, self._spots.feet, self._chart.light, self._abilities.height
        )
        self._ways = Ways(self._spots)
        self._habits = np.zeros(len(self._spots))
        self._known: dict[int, _Known] = {}
        self._patience = player.random.uniform(*_PATIENCE)

    def _note(self, sighting: Sighting) -> None:
        frame, now, before = self._frame, self._player.time, self._known.get(sighting.id)
        feet = frame.point_in(sighting.position, "position")
        velocity = frame.vector_in(sighting.velocity, "velocity")
        stood = before and math.hypot(*velocity) < _STILL and math.dist(before.feet, feet) < 0.5
        self._known[sighting.id] = _Known(
            feet=feet,
            velocity=velocity,
            facing=frame.vector_in(sighting.facing, "facing"),
            eye_height=frame.point_in(sighting.eye, "eye")[2] - feet[2],
            reach=sighting.sight_range / frame.units_per_metre,
            dark_reach=sighting.dark_range / frame.units_per_metre,
            angle=sighting.sight_angle,
            seen_at=now,
            moved_at=before.moved_at if before and stood else now,
        )

    def _still_matters(self, known: _Known) -> bool:
        """Whether to remember an enemy. A sentry is kept until its place is seen empty."""
        age, (x, y, z) = self._player.time - known.seen_at, known.feet
        if age <= _WALKER_KEPT or math.hypot(*known.velocity) >= _STILL:
            return age <= _WALKER_KEPT
        eye = self._avatar.eye
        near = math.dist(eye, known.feet) < self._abilities.sight_range - 2
        return not (
            near and self._collision.is_clear(eye, (x, y, z + known.eye_height / 2), OPAQUE)
        )

    def _plan(self) -> None:
        player, spots, now = self._player, self._spots, self._player.time
        here = self._avatar.feet
        self._known = {id: known for id, known in self._known.items() if self._still_matters(known)}
        threats = sorted(self._known.values(), key=lambda known: math.dist(known.feet, here))
        hunted = now < self._calm_at
        passing, lasting, possible = self._dangers(threats[:_MOST_MINDED], hunted)
        danger = passing + lasting
        # Ground that it keeps finding watched is in time worth a long way round.
        self._habits += _LEARNING * (passing > 0)
        prices = 1.0 + _DREAD * (danger + possible + self._habits * (not hunted))
        spot, wary = spots.at(here), not hunted and now >= self._bold_until
        way = self._ways.onward(spot, self._chart.remaining, _HORIZON, prices)
        leg = way[: math.ceil(_LEG * (2 if hunted else 1) / spots.spacing) + 1]
        if wary and passing[leg].any():
            self._waited += _PLAN_EVERY
            if self._waited < self._patience:
                self._lie_low(self._retreat(spot, danger > 0, prices), threats, here)
                return
            self._waited, self._bold_until = 0.0, now + _DASH
        gait = "run" if hunted else self._quiet_gait(threats, here, bool(danger[leg].any()))
        player.go_to(player.goal if len(leg) == len(way) else self._end_of(leg), gait=gait)

    def _retreat(self, spot: int, watched: Bools, prices: Floats) -> Indices:
        """The way to a spot well clear of the cones if one is near, or else just out of them."""
        starts, ends = self._spots.pairs
        fringed = watched.copy()
        fringed[ends[watched[starts]]] = True
        way = self._ways.out_of(spot, fringed, prices)
        near = 0 < len(way) * self._spots.spacing <= _LEG + self._spots.spacing
        return way if near else self._ways.out_of(spot, watched, prices)

    def _lie_low(self, retreat: Indices, threats: list[_Known], here: Inner) -> None:
        if len(retreat) > 1:
            self._player.go_to(self._end_of(retreat), gait=self._quiet_gait(threats, here, True))
        else:
            self._player.stop(crouch=True)

    def _end_of(self, leg: Indices) -> tuple[float, ...]:
        return self._frame.point_out(*self._spots.feet[leg[-1]].tolist())

    def _quiet_gait(self, threats: list[_Known], here: Inner, exposed: bool) -> Gait:
        """The fastest gait that no known enemy would hear. It runs only to get out of a cone."""
        room = (math.dist(threats[0].feet, here) if threats else math.inf) - _FARTHER
        if exposed and room > self._abilities.run_noise:
            return "run"
        return "walk" if room > self._abilities.walk_noise else "sneak"

    def _dangers(self, threats: list[_Known], hunted: bool) -> Floats2:
        """A row for each `_Danger`, of how much each spot is watched."""
        poses = [pose for known in threats for pose in self._poses(known, hunted)]
        dangers = np.zeros((len(_Danger), len(self._spots)))
        if poses:
            x, y, z, face_x, face_y, eye, reach, dark, angle, weight, kind = np.array(poses).T
            agents, parameters = table(Agent, len(poses)), table(SenseParameters, len(poses))
            agents["x"], agents["y"], agents["z"] = x, y, z
            agents["face_x"], agents["face_y"] = face_x, face_y
            parameters["range"] = parameters["vertical_range"] = reach
            parameters["cosine"] = np.cos(np.radians(np.minimum(angle, 360.0)) / 2)
            parameters["eye_height"], parameters["sight_mask"] = eye, OPAQUE
            spots, rows = self._cones.seen(agents, parameters, dark)
            np.add.at(dangers, (kind.astype(np.int64)[rows], spots), weight[rows])
        return dangers

    def _poses(self, known: _Known, hunted: bool) -> list[tuple[float, ...]]:
        """An enemy's cone and a circle round it, now and predicted. If hunted, only the circle."""
        age, size = self._player.time - known.seen_at, math.hypot(*known.facing)
        facing = (known.facing[0] / size, known.facing[1] / size)
        (x, y, z), (vx, vy, _) = known.feet, known.velocity
        walks = math.hypot(vx, vy) >= _STILL
        stays = not walks and self._player.time - known.moved_at > _SENTRY_AFTER
        kind = _Danger.LASTING if stays else _Danger.PASSING
        poses: list[tuple[float, ...]] = []
        for ahead in _FORESIGHT if walks and not hunted else (0.0,):
            onward = (x + vx * (age + ahead), y + vy * (age + ahead), z)
            feet = self._spots.ground.slide(known.feet, onward) if walks else known.feet
            pose = (*feet, *facing, known.eye_height)
            room = _ELBOW_ROOM * (1 + hunted)
            poses.append((*pose, room, room, 360.0, 2.0, kind))
            if hunted:
                continue
            reach = (known.reach + _FARTHER, known.dark_reach + _FARTHER)
            at_a_wall = math.dist(feet[:2], onward[:2]) > 0.1
            poses.append(
                (*pose, *reach, 360.0 if at_a_wall else known.angle + _WIDER, 3 / (1 + ahead), kind)
            )
            if not stays and ahead == _FORESIGHT[walks]:
                here, now = self._avatar.feet, (x + vx * age, y + vy * age, z)
                nearing = walks and math.dist(feet, here) < math.dist(now, here) + _FARTHER
                turning = _Danger.PASSING if nearing else _Danger.POSSIBLE
                poses.append((*pose, *reach, 360.0, _WARINESS, turning))
        return poses
