"""A sweep as one HTML page: its rates, and a map and tables for each bot and choice of values."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from lurker.playtest._chart import chart_of
from lurker.playtest._html import filled
from lurker.playtest._level_map import LevelMap, groups
from lurker.playtest._plot import DARK, plot
from lurker.playtest._rates import Result, rate_table
from lurker.playtest._report_marks import LAYERS, Cause, Legend, clusters, encounter_in, marks
from lurker.playtest._scenario import Scenario, setup_of
from lurker.playtest._storeys import storeys
from lurker.playtest._text import counted, escaped, shown

_CAUSES_LISTED = 6


def report_page(scenario: Scenario, seconds: float, results: Sequence[Result]) -> str:
    """The level is drawn once for each storey, and every map refers to that drawing."""
    setup, spots, legend = setup_of(scenario), chart_of(scenario).spots, Legend(results)
    world = setup.furnished(0)
    maps = [LevelMap(scenario, world, spots, storey) for storey in storeys(setup.level, spots)]
    runs = counted(len(results[0].runs), "run")
    return filled(
        "report",
        maps,
        scenario.start,
        name=escaped(scenario.name),
        about=f"{runs} of up to {seconds:g} s for each bot and choice of values",
        total=counted(sum(len(result.runs) for result in results), "run"),
        table=_rates(results),
        plot=plot(results, DARK).svg() if len(results) > 1 else "",
        levels="".join(_level(number, each, legend) for number, each in enumerate(maps)),
        cases="\n".join(_case(number, each, maps, legend) for number, each in enumerate(results)),
    )


def _rates(results: Sequence[Result]) -> str:
    head, *rows = rate_table(results)
    lines = ["<tr>" + "".join(f"<th>{escaped(cell)}</th>" for cell in head) + "</tr>"]
    for number, (bot, *rest) in enumerate(rows):
        cells = "".join(f"<td>{escaped(cell)}</td>" for cell in rest)
        lines.append(f'<tr><td><a href="#case-{number}">{escaped(bot)}</a></td>{cells}</tr>')
    return f"<table>{''.join(lines)}</table>"


def _level(number: int, level_map: LevelMap, legend: Legend) -> str:
    layers = {
        "level": [level_map.backdrop()],
        "fixtures": level_map.fixtures(),
        "routes": level_map.routes(legend.colour),
        "enemies": level_map.enemies(legend.colour),
        "ends": level_map.ends(),
        "scale": level_map.scale(),
    }
    return f'<g class="map" id="level-{number}">{groups(layers)}</g>'


def _case(number: int, result: Result, maps: Sequence[LevelMap], legend: Legend) -> str:
    values = [f"{key} = {shown(value)}" for key, value in result.values.items()]
    title = escaped(", ".join([result.bot, *values]))
    found = {layer: clusters(result.runs, layer, maps) for layer in LAYERS}
    pictures = []
    for storey, each in enumerate(maps):
        layers = {name: marks(found[name], name, len(result.runs), each, legend) for name in LAYERS}
        content = f'<use href="#level-{storey}"/>{groups(layers)}'
        pictures.append(each.svg(storey, f"Map of where {title} was spotted and killed", content))
    return (
        f'<figure class="case" id="case-{number}"><header><h2>{title}</h2>{_summary(result)}'
        f"</header>{''.join(pictures)}<output></output>"
        f'<div class="causes">{_causes(result, legend)}</div></figure>'
    )


def _summary(result: Result) -> str:
    rates = {"spotted": result.detection, "died": result.death, "escaped": result.escape}
    parts = [f"<b>{rate.value:.0%}</b> {word}" for word, rate in rates.items()]
    if kills := statistics.fmean(run.kills for run in result.runs):
        parts.append(f"<b>{kills:.1f}</b> kills a run")
    return f"<p>{' · '.join(parts)}</p>"


def _causes(result: Result, legend: Legend) -> str:
    total, tables = len(result.runs), []
    for layer, title in (("spotted", "First spotted by"), ("killed", "Killed by")):
        met = (encounter_in(run, layer) for run in result.runs)
        counts = Counter(Cause(each.enemy, each.attack) for each in met if each)
        shares = {cause: count / total for cause, count in counts.items()}
        tables.append(_table(title, layer, shares, ".0%", legend))
    damage: dict[Cause, float] = {}
    for wound in (wound for run in result.runs for wound in run.wounds):
        cause = Cause(wound.enemy, wound.attack)
        damage[cause] = damage.get(cause, 0.0) + wound.damage / total
    return "".join([*tables, _table("Mean damage from", "killed", damage, ",.1f", legend)])


def _table(
    title: str, layer: str, amounts: Mapping[Cause, float], form: str, legend: Legend
) -> str:
    """Pointing at a row picks out its marks on ``layer``."""
    ranked = sorted(amounts, key=lambda cause: -amounts[cause])
    rows = [
        f'<li tabindex="0" {legend.attributes(cause)}><i></i><span>{escaped(str(cause))}</span>'
        f"<b>{amounts[cause]:{form}}</b></li>"
        for cause in ranked[:_CAUSES_LISTED]
    ]
    if rest := ranked[_CAUSES_LISTED:]:
        amount = sum(amounts[cause] for cause in rest)
        rows.append(f"<li><span>{counted(len(rest), 'other')}</span><b>{amount:{form}}</b></li>")
    listing = f'<ol data-layer="{layer}">{"".join(rows)}</ol>' if rows else "<p>Nobody</p>"
    return f"<div><h3>{title}</h3>{listing}</div>"
