"""``lurker bake``"""

from __future__ import annotations

import colorsys
import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lurker.apps._level_options import reads_a_level

if TYPE_CHECKING:
    from lurker import Level, NavMesh, Profile
    from lurker.debug import Shape
    from lurker.geometry._frame import Point

_LISTED = 10
_JUMP_COLOURS = {"jump": (255, 235, 90, 255), "drop": (255, 110, 70, 255)}


@reads_a_level
def bake(
    file: Annotated[Path, typer.Argument(help="A level of any format that Lurker reads.")],
    profile: Annotated[
        str | None, typer.Option(help="Bake for this preset's body, or this TOML file's.")
    ] = None,
    radius: Annotated[float | None, typer.Option(help="The body's, in the level's units.")] = None,
    height: Annotated[float | None, typer.Option(help="The body's, in the level's units.")] = None,
    climb: Annotated[float | None, typer.Option(help="The highest step that it takes.")] = None,
    slope: Annotated[float | None, typer.Option(help="The steepest it walks, in degrees.")] = None,
    jump_height: Annotated[float | None, typer.Option(help="How high it jumps.")] = None,
    jump_distance: Annotated[float | None, typer.Option(help="The widest gap it jumps.")] = None,
    drop_height: Annotated[float | None, typer.Option(help="Its longest drop.")] = None,
    image: Annotated[
        Path | None, typer.Option(help="Draw the islands and jumps from above, into this picture.")
    ] = None,
    storey: Annotated[
        float | None,
        typer.Option(help="The height of a floor: leave what is over it out of the picture."),
    ] = None,
    obj: Annotated[Path | None, typer.Option(help="Write the navmesh to this OBJ file.")] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Bake a level's navmesh, and report its area and islands."""
    from lurker import Profile
    from lurker.levels._load import read_level
    from lurker.levels._reading import Options

    body = Profile.load(profile) if profile and profile.lower().endswith(".toml") else profile
    loaded = read_level(file, Options(**reading)).level
    start = time.perf_counter()
    nav = loaded.navmesh(body, radius=radius, height=height, climb=climb, slope=slope)
    print(f"{file}: ready in {time.perf_counter() - start:.2f} s", *_account(loaded, nav), sep="\n")
    given = {"jump_height": jump_height, "jump_distance": jump_distance, "drop_height": drop_height}
    jumps = _jumps(loaded, nav, body, given)
    if jumps is not None:
        drops = sum(kind == "drop" for kind, *_ in jumps)
        print(f"  Jumps     {len(jumps) - drops:,}, and {drops:,} drops")
    if obj is not None:
        nav.save_obj(obj)
        print(f"Wrote {obj}")
    if image is not None:
        from lurker.debug import picture
        from lurker.debug._picture_file import save_picture

        shapes, y_up = _shapes(loaded, nav, storey), "y_up" in reading
        shapes += _arrows(loaded, jumps or [], storey)
        save_picture(
            picture(loaded, layers=("level",), extra=shapes, y_up=y_up, storey=storey), image
        )
        print(f"Drew {image}")


def _account(level: Level, nav: NavMesh) -> list[str]:
    from lurker.navigation._navmesh import baked_of

    size, square_metre = baked_of(nav).size, level.units_per_metre**2
    body = f"radius {size.radius:.3g} m"
    if level.dimensions == 3:
        body += (
            f", height {size.height:.3g} m, climb {size.climb:.3g} m, slope {size.slope:g} degrees"
        )
    lines = [
        f"  Body      {body}",
        f"  Area      {nav.area / square_metre:,.1f} square metres",
        f"  Polygons  {len(nav.polygons):,}",
        f"  Islands   {len(nav.islands):,}",
    ]
    for number, island in enumerate(nav.islands[:_LISTED], 1):
        place = ", ".join(f"{round(value, 1) + 0.0:.10g}" for value in _middle(island.polygons))
        area, share = island.area / square_metre, island.area / nav.area
        lines.append(f"    {number:>2}  {area:>10,.1f} square metres  {share:>4.0%}  at ({place})")
    if rest := nav.islands[_LISTED:]:
        area = sum(island.area for island in rest) / square_metre
        lines.append(f"    ... and {len(rest):,} more, of {area:,.1f} square metres in all")
    return lines


def _jumps(
    level: Level, nav: NavMesh, body: Profile | str | None, given: dict[str, float | None]
) -> list[tuple[str, Point, Point]] | None:
    """The kind, start and end of each jump, or None for a body that does not jump."""
    from lurker.navigation._navmesh import baked_of
    from lurker.navigation.jumps._finding import ends_of, jumps_of
    from lurker.navigation.jumps._leap import KINDS
    from lurker.simulation.core._archetype import leap_of
    from lurker.simulation.profiles._profile import Profile, as_profile

    keys = {key: value / level.units_per_metre for key, value in given.items() if value is not None}
    if (leap := leap_of(as_profile(body or Profile()).replace(movement=keys))) is None:
        return None
    rows, frame = jumps_of(baked_of(nav), leap), baked_of(nav).frame
    starts, ends = (map(tuple, frame.points_out(each).tolist()) for each in ends_of(rows))
    return list(zip((KINDS[kind] for kind in rows["kind"]), starts, ends, strict=True))


def _arrows(
    level: Level, jumps: list[tuple[str, Point, Point]], storey: float | None
) -> list[Shape]:
    """A line for each jump that is in view, with a dot where it lands."""
    from lurker.debug import Dot, Line
    from lurker.debug._view import HEADROOM

    up = 1 if level.up == "y" else -1
    ceiling = math.inf if storey is None else storey + HEADROOM * level.units_per_metre
    shown = [it for it in jumps if not level.up or min(it[1][up], it[2][up]) <= ceiling]
    lines: list[Shape] = [Line(ends, _JUMP_COLOURS[kind]) for kind, *ends in shown]
    return lines + [Dot(end, _JUMP_COLOURS[kind], size=4) for kind, _, end in shown]


def _middle(polygons: Sequence[Sequence[Sequence[float]]]) -> tuple[float, ...]:
    """The centre of the polygon with the longest outline."""
    widest = max(polygons, key=lambda ring: sum(map(math.dist, ring, (*ring[1:], ring[0]))))
    return tuple(sum(values) / len(widest) for values in zip(*widest, strict=True))


def _shapes(level: Level, nav: NavMesh, storey: float | None) -> list[Shape]:
    """The largest island in green and the others in other colours, with upper floors on top."""
    from lurker.debug import Fan, Label, Line
    from lurker.debug._view import HEADROOM

    up = 1 if level.up == "y" else -1
    ceiling = math.inf if storey is None else storey + HEADROOM * level.units_per_metre
    layers: list[tuple[float, Shape]] = []
    for number, island in enumerate(nav.islands):
        # Steps of the golden ratio keep neighbours in the list apart, and all of them off green.
        hue = 0.38 if number == 0 else (0.52 + number * 0.618 % 1 * 0.66) % 1
        red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.6, 0.9))
        shown = []
        for ring in island.polygons:
            heights = [corner[up] if level.up else 0.0 for corner in ring]
            if not level.up or min(heights) <= ceiling:
                shown.append(ring)
                edge = Line(ring, (red // 3, green // 3, blue // 3, 200), closed=True)
                order = sum(heights) / len(ring)
                layers += [(order, Fan(ring, (red, green, blue, 170))), (order, edge)]
        if shown and number < _LISTED and len(nav.islands) > 1:
            layers.append((math.inf, Label(_middle(shown), str(number + 1), (255, 255, 255, 255))))
    return [shape for _, shape in sorted(layers, key=lambda layer: layer[0])]
