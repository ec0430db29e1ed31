"""The platformer demo's own physics for its player: a box, gravity, and no help from Lurker."""

from __future__ import annotations

import math
from collections.abc import Sequence

import shapely

from lurker import Controls, Level, Profile
from lurker.geometry._shapes import Plan
from lurker.levels._level import geometry_of

Ledge = tuple[float, float, float]
"""The left, the right and the top of something that is stood on from above."""

_SKIN = 1e-4
_HALVINGS = 10
_SHORT_HOP = 0.45  # what is left of its speed upwards when the jump is let go
_GRIP = 0.1  # metres above its last height at which a rising platform still picks a body up


class PlayerBody:
    """It works in metres with z up."""

    def __init__(self, level: Level, profile: Profile) -> None:
        geometry = geometry_of(level)
        plan, self._frame = geometry.shape, geometry.frame
        assert isinstance(plan, Plan)
        assert plan.side is not None
        areas = [
            plan.outline,
            plan.outline - plan.floor | plan.barriers,
            *shapely.get_parts(plan.side.one_way),
        ]
        areas += [plan.side.hazards, plan.side.ladders]
        outline, self._solids, *one_way, self._hazards, self._ladders = shapely.transform(
            areas, lambda points: points * (1, self._frame.side)
        )
        shapely.prepare([self._solids, self._hazards, self._ladders])
        boxes = shapely.bounds([*one_way, *shapely.get_parts(self._ladders)]).reshape(-1, 4)
        self._ledges = [(left, right, top) for left, _, right, top in boxes.tolist()]
        self._left, self._bottom, self._right, _ = outline.bounds
        self._body, self._movement = profile.body, profile.movement
        self.put((0.0, 0.0))

    def put(self, point: Sequence[float]) -> None:
        """Stand at one of the game's points."""
        self._x, _, self._z = self._frame.point_in(point, "point")
        self._rising, self._grounded, self._climbing, self._held = 0.0, True, False, False

    @property
    def position(self) -> tuple[float, ...]:
        """Its feet, in the game's units."""
        return self._frame.point_out(self._x, 0.0, self._z)

    @property
    def lost(self) -> bool:
        """Whether it touches a hazard, or has fallen out of the level."""
        fallen = self._z < self._bottom - self._body.height
        return bool(fallen or self._hazards.intersects(self._box(0.0, 0.0)))

    def press(
        self, controls: Controls, seconds: float, platforms: Sequence[tuple[Ledge, float]]
    ) -> None:
        """Move for a frame. Each platform comes with how far across it has just gone."""
        movement, half = self._movement, self._body.radius
        rungs = self._ladders.intersects(self._box(0.0, -0.02))
        if controls.jump and not self._held and (self._grounded or self._climbing):
            self._rising = math.sqrt(2 * movement.gravity * movement.jump_height)
            self._climbing = False
        elif self._held and not controls.jump and self._rising > 0:
            self._rising *= _SHORT_HOP
        else:
            self._climbing = rungs and (self._climbing or controls.climb != 0)
        self._held = controls.jump and not (self._grounded and self._rising <= 0)
        self._rising -= movement.gravity * seconds
        if self._climbing:
            self._rising = controls.climb * movement.link_speed
        self._walk(controls.move * movement.run_speed * seconds)

        was, way = self._z, self._rising * seconds
        share = self._free_share(0.0, way)
        self._z += way * share
        self._grounded = share < 1 and way < 0
        ledges = [(each, 0.0, _SKIN) for each in self._ledges] + [
            (*each, _GRIP) for each in platforms
        ]
        for (left, right, top), carried, grip in () if controls.drop or way > 0 else ledges:
            if (
                left - half < self._x < right + half
                and self._z <= top + grip * self._grounded
                and top <= was + grip
            ):
                self._z, self._grounded, share = top, True, 0.0
                self._walk(carried)
        if share < 1:
            self._rising, self._climbing = 0.0, self._climbing and not self._grounded

    def _walk(self, way: float) -> None:
        """Along the ground, and up any slope or low step."""
        half = self._body.radius
        way = min(max(self._x + way, self._left + half), self._right - half) - self._x
        up = abs(way) + 0.02
        if self._grounded and self._free_share(way, 0.0) < 1 and self._free_share(way, up) == 1:
            self._x, self._z = self._x + way, self._z + up
        else:
            self._x += way * self._free_share(way, 0.0)

    def _box(self, dx: float, dz: float) -> shapely.Polygon:
        x, z, half = self._x + dx, self._z + dz, self._body.radius - _SKIN
        return shapely.box(x - half, z + _SKIN, x + half, z + self._body.height - _SKIN)

    def _free_share(self, dx: float, dz: float) -> float:
        if not self._solids.intersects(self._box(dx, dz)):
            return 1.0
        free, blocked = 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (free + blocked) / 2
            hit = self._solids.intersects(self._box(dx * middle, dz * middle))
            free, blocked = (free, middle) if hit else (middle, blocked)
        return free
