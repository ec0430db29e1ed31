"""Where runs were spotted, killed or out of time, as marks on a map of the playtest's page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lurker.geometry._frame import Point
from lurker.playtest._html import storey_of
from lurker.playtest._level_map import LevelMap, fading
from lurker.playtest._rates import Result
from lurker.playtest._run import Encounter, Run
from lurker.playtest._text import counted, escaped, written

LAYERS = ("timeouts", "spotted", "killed")
_VERBS = {"timeouts": "ran out of time", "spotted": "spotted", "killed": "killed"}
# Light enough for a dark map. Enemies beyond these share the grey.
_COLOURS = ("#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33", "#c3a2f0")
_GREY = "#b8bfcc"
_MERGED_WITHIN = 22.0  # units of the map, which is 1,000 wide
_SMALLEST, _LARGEST = 5.0, 34.0  # radii: the least that shows, and that of all the runs together
_SEEDS_LISTED = 5
_AROUND = [(dx, dy) for dx in (0, -1, 1) for dy in (0, -1, 1)]


class Cause(NamedTuple):
    """Who did something, and with which attack."""

    enemy: str | None
    attack: str | None

    def __str__(self) -> str:
        return (self.enemy or "something else") + (f" ({self.attack})" if self.attack else "")


class Legend:
    """Gives each enemy one colour on every map, and names a number that the script can match."""

    def __init__(self, results: Sequence[Result]) -> None:
        runs = [run for result in results for run in result.runs]
        met = Counter(
            each.enemy for run in runs for each in (run.detected_by, run.killed_by) if each
        )
        busiest = [name for name, _ in met.most_common() if name is not None]
        self.colours = dict(zip(busiest, _COLOURS, strict=False))
        self._numbers: dict[str | None, int] = {}

    def colour(self, enemy: str | None) -> str:
        """Only those that the bots met most have one of their own."""
        return self.colours.get(enemy or "", _GREY)

    def attributes(self, cause: Cause) -> str:
        """For a mark, or for a row of a table that picks out such marks."""
        enemy, attack = (self._numbers.setdefault(name, len(self._numbers)) for name in cause)
        return f'data-cause="{enemy} {attack}" style="color:{self.colour(cause.enemy)}"'


class Cluster(NamedTuple):
    """Runs in which the same thing happened near one place. ``first`` stands for them all."""

    first: Encounter
    seeds: list[int]


def encounter_in(run: Run, layer: str) -> Encounter | None:
    """What a run puts on one of the `LAYERS`."""
    if layer == "timeouts" and run.outcome == "timeout":
        return Encounter(enemy=None, attack=None, position=run.position, enemy_position=None)
    return {"spotted": run.detected_by, "killed": run.killed_by}.get(layer)


def clusters(runs: Sequence[Run], layer: str, maps: Sequence[LevelMap]) -> list[Cluster]:
    """Leader clustering: each run joins a like one nearby, if there is one. Largest first.

    So a page's size follows the level's, however many runs there are.
    """
    found: dict[tuple[object, ...], Cluster] = {}
    met = [(run.seed, each) for run in runs if (each := encounter_in(run, layer))]
    pixels = maps[0].view.to_pixels([each.position for _, each in met]).tolist() if met else []
    for (seed, each), (x, y) in zip(met, pixels, strict=True):
        storey = storey_of(each.position, maps) if len(maps) > 1 else 0
        column, row = (math.floor(2 * part / _MERGED_WITHIN) for part in (x, y))
        keys = [(each.enemy, each.attack, storey, column + dx, row + dy) for dx, dy in _AROUND]
        key = next((key for key in keys if key in found), keys[0])
        found.setdefault(key, Cluster(each, [])).seeds.append(seed)
    return sorted(found.values(), key=lambda cluster: -len(cluster.seeds))


def marks(
    found: Sequence[Cluster], layer: str, total: int, level_map: LevelMap, legend: Legend
) -> Iterator[str]:
    """A mark's area is its share of the ``total`` runs. A line leads to where the enemy stood."""
    for first, seeds in found:
        (x, y), cause = level_map.at(first.position), Cause(first.enemy, first.attack)
        radius = max(_LARGEST * math.sqrt(len(seeds) / total), _SMALLEST)
        parts = [f"<title>{escaped(_caption(layer, cause, first.position, seeds))}</title>"]
        if first.enemy_position:
            to_x, to_y = level_map.at(first.enemy_position)
            parts.append(f'<path class="from" d="M{x} {y}L{to_x} {to_y}"/>')
        parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:.1f}"/>')
        if layer == "killed":
            arm = round(min(radius * 0.45, 6), 1)
            cross = f"m{-arm} {-arm}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}"
            parts.append(f'<path class="cross" d="M{x} {y}{cross}"/>')
        mark = f"<g {legend.attributes(cause)}>{''.join(parts)}</g>"
        yield f"<g{fading(level_map.shows(first.position))}>{mark}</g>"


def _caption(layer: str, cause: Cause, place: Point, seeds: Sequence[int]) -> str:
    by = "" if layer == "timeouts" else f" by {cause}"
    listed = ", ".join(map(str, seeds[:_SEEDS_LISTED])) + ", …" * (len(seeds) > _SEEDS_LISTED)
    return (
        f"{counted(len(seeds), 'run')} {_VERBS[layer]}{by} near {written(place)}. "
        f"{'Seeds' if len(seeds) > 1 else 'Seed'} {listed}"
    )
