"""What every reader is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lurker._errors import BadValueError, warn
from lurker._storage import AnyPath
from lurker.levels._drawing import NO_FLOOR, Drawing, Pair, make_plan, side_of
from lurker.levels._level import Level
from lurker.levels._marker import Marker
from lurker.levels._parts import Choice

FLAT_OPTIONS = ("walls", "cover", "barriers", "y_up", "side_view", "one_way", "ladders", "hazards")
"""Those that every 2D map takes."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of ``load_level``."""

    walls: Choice | None = None
    cover: Choice | None = None
    barriers: Choice | None = None
    up: str | None = None
    y_up: bool = False
    units_per_metre: float | None = None
    level: str | int | None = None
    navmesh: AnyPath | None = None
    cell: float | None = None
    height: float | None = None
    side_view: bool = False
    one_way: Choice | None = None
    ladders: Choice | None = None
    hazards: Choice | None = None
    arcade_scaling: float | None = None
    """Internal: how large Arcade draws a map, which its platforms' boundaries depend on."""
    arcade_offsets: Mapping[str, Pair] | None = None
    """Internal: place a Tiled map's tiles as Arcade does, with these offsets for its layers."""

    def allow(self, what: str, *names: str) -> None:
        """Refuse options that mean nothing for a format, so that none is silently ignored."""
        for name, value in vars(self).items():
            if name not in (*names, "units_per_metre") and value is not None and value is not False:
                raise BadValueError(f"{name}= does not apply to {what}. Leave it out.")

    def scale(self, default: float) -> float:
        """The units in a metre."""
        return default if self.units_per_metre is None else self.units_per_metre


@dataclass(frozen=True)
class Reading:
    """A level, and what ``lurker info`` says of how it was understood."""

    level: Level
    format: str
    parts: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = field(default_factory=tuple)


def map_level(
    drawing: Drawing, markers: Sequence[Marker], options: Options, *, tile: float, height: float
) -> Level:
    """Make a level from a Tiled or LDtk drawing. ``y_up`` flips it about y = ``height``."""
    if options.y_up:
        drawing = drawing.flipped(height)
        markers = [
            replace(
                marker,
                position=(marker.position[0], height - marker.position[1]),
                points=tuple((x, height - y) for x, y in marker.points),
            )
            for marker in markers
        ]
    side = side_of(options.side_view, options.y_up)
    plan, frame = make_plan(
        drawing, options.scale(tile), needs_floor=options.walls is None, side=side
    )
    if plan.floor.is_empty:
        warn(NO_FLOOR)
    return Level(plan, frame, markers, in_pixels=True)
