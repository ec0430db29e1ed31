"""The layer for directors."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from lurker.debug._ground import arc
from lurker.debug._palette import AMBER, BLUE, GREEN, RED, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Dot, Label, Line, Shape

PHASE_COLOURS = {"build_up": AMBER, "peak": RED, "fade": BLUE, "relax": GREEN}


def director(scope: Scope) -> Iterator[Shape]:
    """Where each director spawns, and the first one's gauges, in the colour of its phase."""
    gauges, sites = scope.facts.get("directors", ()), scope.facts.get("director_sites", ())
    for index, (gauge, site) in enumerate(zip(gauges, sites, strict=True)):
        colour, metre = PHASE_COLOURS[gauge["phase"]], scope.frame.units_per_metre
        gates = [scope.frame.point_out(*each) for each in site["points"]]
        targets = [each.position for each in scope.targets]
        yield from (Dot(gate, colour, size=10) for gate in gates)
        for centre in () if gates else targets:
            for metres in site["distance"]:
                yield Line(arc(scope.level, centre, metres * metre), faded(colour, 0.5))
        for place in gates[:1] or (targets if index == 0 else ()):
            yield Label(place, _words(gauge, site), colour)


def _words(gauge: Mapping[str, Any], site: Mapping[str, Any]) -> str:
    alive = f"{gauge['alive']}/{site['max_alive']} alive"
    if site["waves"]:
        return f"{gauge['phase']}, wave {gauge['wave']}/{site['waves']}, {alive}"
    return f"{gauge['phase']} {gauge['intensity']}%, pressure {gauge['pressure']:.2g}, {alive}"
