"""The audit as one HTML page. Every name goes through ``escaped``, and none to the script."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

import numpy as np

from lurker.geometry._frame import Point
from lurker.playtest._findings import Findings
from lurker.playtest._heat_picture import BLIND, RAMP, heat_pictures
from lurker.playtest._html import filled, storey_of
from lurker.playtest._level_map import LevelMap, fading, groups
from lurker.playtest._safest import Way
from lurker.playtest._scenario import setup_of
from lurker.playtest._spots import Spots
from lurker.playtest._storeys import storeys
from lurker.playtest._text import counted, escaped, written
from lurker.simulation.api._world import World

_TITLES = {
    "spawn_in_wall": "Spawn in a wall",
    "unreachable_goal": "Goal out of reach",
    "unreachable_waypoint": "Waypoint out of reach",
    "narrow_doorway": "Doorway too narrow",
    "stuck_enemy": "Enemy stuck",
    "perch": "Perch out of reach",
}
_BLIND_SPOTS_LISTED = 8


def audit_page(audit: Findings, world: World, spots: Spots) -> str:
    """``world`` is the one that was watched, and ``spots`` are those that the heat is for."""
    scenario, level = audit.scenario, audit.scenario.level
    faults = [fault.position for fault in audit.faults]
    maps = [LevelMap(scenario, world, spots, storey, faults) for storey in storeys(level, spots)]
    enemies = counted(len(setup_of(scenario).spawns), "enemy", "enemies")
    return filled(
        "audit",
        maps,
        scenario.start,
        name=escaped(audit.scenario.name),
        about=f"{enemies}, watched for {audit.seconds:g} s with no player",
        verdict="bad" if audit.faults else "good",
        fault_count=counted(len(audit.faults), "fault") if audit.faults else "No faults",
        blind_share=f"{audit.blind_share:.0%}",
        blind_count=counted(len(audit.blind_spots), "blind spot"),
        mean_heat=f"{audit.mean_heat:.0%}",
        safest=_way_summary(audit.safest, level.units_per_metre),
        shortest=_way_summary(audit.shortest, level.units_per_metre),
        maps="\n".join(_map(audit, spots, number, each) for number, each in enumerate(maps)),
        ramp=", ".join(f"rgb{colour}" for colour in RAMP),
        blind=f"rgb{BLIND}",
        faults=_faults(audit, maps),
        blind_spots=_blind_spots(audit, maps),
        readings=json.dumps([_readings(audit, each) for each in maps], separators=(",", ":")),
    )


def _map(audit: Findings, spots: Spots, number: int, level: LevelMap) -> str:
    watched, blind = heat_pictures(
        spots, audit.heat, level.storey, level.fine_view, level.fine_size
    )
    layers = {
        "level": [level.backdrop()],
        "heat": [level.image(watched)],
        "blind": [level.image(blind)],
        "fixtures": level.fixtures(),
        "routes": level.routes(),
        "shortest": _way(audit.shortest, level),
        "safest": _way(audit.safest, level),
        "enemies": level.enemies(),
        "ends": level.ends(),
        "faults": _fault_marks(audit, level),
        "scale": level.scale(),
    }
    content = groups(layers) + '<circle class="pointer" r="16"/>'
    return level.svg(number, "Map of how often each spot is watched", content)


def _way(way: Way | None, level: LevelMap) -> list[str]:
    lines = "".join(level.line(way.points)) if way else ""
    return [f'<g class="casing">{lines}</g>', lines]


def _fault_marks(audit: Findings, level: LevelMap) -> Iterator[str]:
    for number, fault in enumerate(audit.faults, 1):
        x, y = level.at(fault.position)
        yield (
            f"<g{fading(level.shows(fault.position))}><title>{escaped(fault.message)}</title>"
            f'<circle cx="{x}" cy="{y}" r="11"/><text x="{x}" y="{y}">{number}</text></g>'
        )


def _readings(audit: Findings, level: LevelMap) -> dict[str, object]:
    """What the script needs to say how often the spot under the pointer is watched."""
    shown = level.storey.shown
    return {
        "reach": audit.spacing * level.view.zoom,
        "pixels": level.view.to_pixels(audit.points[shown]).round(1).ravel().tolist(),
        "points": audit.points[shown].round(1).ravel().tolist(),
        "heat": np.ceil(audit.heat[shown] * 1000).astype(int).tolist(),
    }


def _way_summary(way: Way | None, metre: float) -> str:
    if way is None:
        return "<b>None</b><small>The goal cannot be reached</small>"
    return f"<b>{way.exposure:.1f} s</b><small>in view, over {way.length / metre:,.0f} m</small>"


def _item(point: Point, maps: Sequence[LevelMap], content: str) -> str:
    """A line of a list, which points out its place on the map."""
    storey = storey_of(point, maps)
    x, y = maps[storey].at(point)
    return f'<li tabindex="0" data-storey="{storey}" data-x="{x}" data-y="{y}">{content}</li>'


def _faults(audit: Findings, maps: Sequence[LevelMap]) -> str:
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


def _blind_spots(audit: Findings, maps: Sequence[LevelMap]) -> str:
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
