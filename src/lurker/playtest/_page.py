"""The audit as one HTML page. Every name goes through ``escaped``, and none to the script."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib import resources
from string import Template

from lurker.geometry._frame import Point
from lurker.playtest._audit import Audit, counted
from lurker.playtest._faults import written
from lurker.playtest._heat_picture import BLIND, RAMP
from lurker.playtest._page_map import Map
from lurker.playtest._safest import Way
from lurker.playtest._sheet import escaped
from lurker.playtest._storeys import storeys

_TITLES = {
    "spawn_in_wall": "Spawn in a wall",
    "unreachable_goal": "Goal out of reach",
    "unreachable_waypoint": "Waypoint out of reach",
    "narrow_doorway": "Doorway too narrow",
    "stuck_enemy": "Enemy stuck",
}
_BLIND_SPOTS_LISTED = 8


def page(audit: Audit) -> str:
    """Its own policy forbids it to fetch anything, or to run any script but its one."""
    level, count = audit.scenario.level, len(audit.scenario._given.spawns)
    floors = storeys(level, audit._spots)
    maps = [Map(audit, storey) for storey in floors]
    heights = [round(storey.height or 0.0, 1) + 0.0 for storey in floors]
    tabs = [
        f'<button data-storey="{n}">{level.up} = {at:g}</button>' for n, at in enumerate(heights)
    ]
    script, enemies = _asset("page.js"), counted(count, "enemy", "enemies")
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        name=escaped(audit.scenario.name),
        about=f"{enemies}, watched for {audit.seconds:g} s with no player",
        verdict="bad" if audit.faults else "good",
        fault_count=counted(len(audit.faults), "fault") if audit.faults else "No faults",
        blind_share=f"{audit.blind_share:.0%}",
        blind_count=counted(len(audit.blind_spots), "blind spot"),
        mean_heat=f"{audit.mean_heat:.0%}",
        safest=_figure(audit.safest, level.units_per_metre),
        shortest=_figure(audit.shortest, level.units_per_metre),
        tabs="<span>Storey</span>" + "".join(tabs) if len(tabs) > 1 else "",
        first_storey=_storey_of(audit.scenario.start, maps),
        maps="\n".join(each.svg(number) for number, each in enumerate(maps)),
        ramp=", ".join(f"rgb{colour}" for colour in RAMP),
        blind=f"rgb{BLIND}",
        faults=_faults(audit, maps),
        blind_spots=_blind_spots(audit, maps),
        readings=json.dumps([each.readings() for each in maps], separators=(",", ":")),
    )


def _asset(name: str) -> str:
    return (resources.files("lurker.playtest") / "assets" / name).read_text(encoding="utf-8")


def _figure(way: Way | None, metre: float) -> str:
    if way is None:
        return "<b>None</b><small>The goal cannot be reached</small>"
    return f"<b>{way.exposure:.1f} s</b><small>in view, over {way.length / metre:,.0f} m</small>"


def _storey_of(point: Point, maps: Sequence[Map]) -> int:
    return min(range(len(maps)), key=lambda number: maps[number].unfitness(point))


def _item(point: Point, maps: Sequence[Map], content: str) -> str:
    """A line of a list, which points out its place on the map."""
    storey = _storey_of(point, maps)
    x, y = maps[storey].at(point)
    return f'<li tabindex="0" data-storey="{storey}" data-x="{x}" data-y="{y}">{content}</li>'


def _faults(audit: Audit, maps: Sequence[Map]) -> str:
    if not audit.faults:
        return (
            "<p>Every spawn has room, every waypoint and the goal can be reached, no doorway is "
            "too narrow, and nobody got stuck.</p>"
        )
    items = [
        _item(fault.position, maps, f"<b>{_TITLES[fault.kind]}</b>{escaped(fault.message)}")
        for fault in audit.faults
    ]
    return f'<ol class="numbered">{"".join(items)}</ol>'


def _blind_spots(audit: Audit, maps: Sequence[Map]) -> str:
    if not audit.blind_spots:
        return "<p>There are none of a square metre or more.</p>"
    square_metre = audit.scenario.level.units_per_metre**2
    items = [
        _item(
            spot.position,
            maps,
            f"<b>{spot.area / square_metre:,.0f} m²</b> round {written(spot.position)}",
        )
        for spot in audit.blind_spots[:_BLIND_SPOTS_LISTED]
    ]
    rest = len(audit.blind_spots) - len(items)
    return f"<ul>{''.join(items)}</ul>" + (f"<p>And {rest:,} smaller.</p>" if rest else "")
