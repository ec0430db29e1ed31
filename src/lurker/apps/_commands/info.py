"""``lurker info``"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lurker.apps._level_options import reads_a_level

if TYPE_CHECKING:
    from lurker.levels._marker import Marker
    from lurker.levels._reading import Reading

_MOST_ROWS = 30


@reads_a_level
def info(
    file: Annotated[Path, typer.Argument(help="A level of any format that Lurker reads.")],
    image: Annotated[
        Path | None, typer.Option(help="Draw the level from above, into this picture.")
    ] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Say what Lurker understands of a level: its size, walls and markers."""
    from lurker.levels._load import read_level
    from lurker.levels._reading import Options

    found = read_level(file, Options(**reading))
    if image is not None:
        from lurker.debug import picture
        from lurker.debug._picture_file import save_picture

        save_picture(
            picture(found.level, layers=("level", "markers"), y_up="y_up" in reading), image
        )
    for line in [f"{file}: {found.format}", *_account(found)]:
        # Names come from the file, and must not be able to steer the terminal.
        print("".join(sign if sign.isprintable() else "?" for sign in line))
    if image is not None:
        print(f"\nDrew {image}")


def _account(reading: Reading) -> list[str]:
    from lurker.geometry._shapes import Plan
    from lurker.levels._level import geometry_of

    level = reading.level
    low, high = level.bounds
    scale = level.units_per_metre
    metres = " x ".join(f"{(b - a) / scale:.4g}" for a, b in zip(low, high, strict=True))
    facts = [
        ("Size", f"{metres} m, at {scale:g} unit{'s' * (scale != 1)} per metre"),
        ("Bounds", f"{_point(low)} to {_point(high)}" + (f", {level.up} up" if level.up else "")),
    ]
    if isinstance(plan := geometry_of(level).shape, Plan) and plan.side is not None:
        facts.append(
            ("View", "from the side. The picture has one-way platforms in brown, ladders in")
        )
        facts.append(("", "teal, hazards in red and the tracks of moving platforms in violet"))
    elif isinstance(plan, Plan):
        share = plan.floor.area / plan.outline.area
        facts.append(("Floor", f"{plan.floor.area:,.1f} square metres, {share:.0%} of the level"))
    lines = _table(facts)
    if reading.parts:
        lines += ["", "Parts", *_table([(name or "(no name)", n) for name, n in reading.parts])]
    lines += ["", f"Markers: {len(level.markers)}", *_table(_marker_rows(level.markers))]
    return lines + [line for note in reading.notes for line in ("", note)]


def _marker_rows(markers: Sequence[Marker]) -> list[tuple[str, str]]:
    labels = [_label(marker) for marker in markers]
    first = dict(zip(reversed(labels), reversed(markers), strict=True))
    rows = []
    for label, count in Counter(labels).items():
        marker = first[label]
        text = f"{'' if count == 1 else f'{count}, the first '}at {_point(marker.position)}"
        if len(marker.points) > 1 and not marker.closed:
            text += f", a line of {len(marker.points)} points"
        if marker.properties:
            text += f", with {', '.join(list(marker.properties)[:6])}"
        rows.append((label, text))
    return rows


def _label(marker: Marker) -> str:
    if marker.name and marker.kind and marker.name != marker.kind:
        return f"{marker.name} ({marker.kind})"
    return marker.name or marker.kind or f"(no name, in {marker.layer})"


def _point(point: Sequence[float]) -> str:
    return f"({', '.join(f'{round(value, 2) + 0.0:.10g}' for value in point)})"


def _table(rows: Sequence[tuple[str, str]]) -> list[str]:
    shown = rows[:_MOST_ROWS]
    width = min(max((len(name) for name, _ in shown), default=0), 40)
    lines = [f"  {name:<{width}}  {text}" for name, text in shown]
    return lines + [f"  ... and {len(rows) - len(shown)} more"] * (len(rows) > len(shown))
