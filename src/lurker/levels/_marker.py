"""The named things in a level."""

from __future__ import annotations

import json
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lurker._errors import BadValueError
from lurker.geometry._frame import Frame, Point
from lurker.levels import _limits


@dataclass(frozen=True, kw_only=True, slots=True)
class Marker:
    """Something that a level's author placed: a spawn point, a patrol line, a zone.

    ``position`` is its centre, in the game's units. ``points`` is a line's points in order, a
    shape's corners, or else the position alone. A patrol line's ``points`` make a ``route=``.
    """

    name: str = ""
    kind: str = ""
    """Its class or type in the editor. Empty if it has none."""
    position: Point
    points: tuple[Point, ...] = ()
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The author's own fields, as JSON-like values."""
    layer: str = ""
    """The layer or parent node that holds it."""
    closed: bool = False
    """Whether ``points`` go round an area."""
    id: int | str | None = None
    """What other markers' properties call it by: Tiled's object id, or LDtk's iid."""


def folded(name: str) -> str:
    """A name as it is compared: in any case, and with accents joined, which macOS keeps apart."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def checked_markers(markers: Iterable[Marker], frame: Frame) -> tuple[Marker, ...]:
    """Copies of the markers, with points as tuples of floats and properties that can be saved."""
    return tuple(_checked(marker, frame) for marker in listed_markers(markers))


def listed_markers(markers: Iterable[Marker]) -> list[Marker]:
    """A user's markers as a list, not yet checked."""
    given = markers if isinstance(markers, Iterable) else [markers]
    return _limits.listed_within(given, _limits.MARKERS, "markers")


def _checked(marker: object, frame: Frame) -> Marker:
    if not isinstance(marker, Marker):
        raise BadValueError(f"markers must be lurker.Marker objects, not {reprlib.repr(marker)}.")
    if not all(isinstance(word, str) for word in (marker.name, marker.kind, marker.layer)):
        raise BadValueError(f"A marker's name, kind and layer must be text: {marker}.")

    if not isinstance(marker.id, int | str | None):
        raise BadValueError(f"A marker's id must be a whole number, text or None: {marker}.")

    def point(given: Point) -> Point:
        frame.point_in(given, f"Each point of the marker {marker.name!r}")
        return tuple(map(float, given))

    try:
        properties = json.loads(json.dumps(dict(marker.properties))) if marker.properties else {}
    except (TypeError, ValueError):
        raise BadValueError(
            f"The properties of the marker {marker.name!r} must be a dict of text, numbers, "
            "lists and dicts, so that they can be saved."
        ) from None
    position = point(marker.position)
    points = tuple(map(point, marker.points)) or (position,)
    return replace(marker, position=position, points=points, properties=properties)
