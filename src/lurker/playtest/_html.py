"""What the audit's page and the playtest's have in common. No user's text goes to their script."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources
from string import Template

from lurker.geometry._frame import Point
from lurker.playtest._level_map import LevelMap


def filled(page: str, maps: Sequence[LevelMap], start: Point, /, **values: object) -> str:
    """One file, whose own policy forbids it to fetch anything or to run any script but its one.

    Args:
        page: The name of its template, style sheet and script among the assets.
        maps: One for each storey.
        start: The page opens on this point's storey.
        values: For the template's other blanks, already escaped.
    """
    script = _asset("maps.js") + _asset(f"{page}.js")
    tabs = [f'<button data-storey="{n}">{each.title}</button>' for n, each in enumerate(maps)]
    return Template(_asset(f"{page}.html")).substitute(
        values,
        style=_asset("page.css") + _asset(f"{page}.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        tabs="<span>Storey</span>" + "".join(tabs) if len(tabs) > 1 else "",
        first_storey=storey_of(start, maps),
    )


def storey_of(point: Point, maps: Sequence[LevelMap]) -> int:
    """The number of the map on which a point is best seen."""
    return min(range(len(maps)), key=lambda number: maps[number].mismatch(point))


def _asset(name: str) -> str:
    return (resources.files("lurker.playtest") / "assets" / name).read_text(encoding="utf-8")
