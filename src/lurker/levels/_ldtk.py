"""LDtk projects and their separate level files."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from msgspec import Struct, field
from numpy.typing import NDArray

from lurker._errors import BadValueError, LurkerError, suggest, warn
from lurker.geometry._frame import Point
from lurker.geometry._layers import WALL
from lurker.levels import _conventions, _limits
from lurker.levels._choosing import is_marker, summary
from lurker.levels._drawing import MOVING, Drawing, Grid
from lurker.levels._files import (
    Budget,
    Count,
    Number,
    Size,
    Whole,
    blaming,
    damaged,
    find_beside,
    parse_json,
    shaped,
)
from lurker.levels._marker import Marker, folded
from lurker.levels._parts import Layer, Piece
from lurker.levels._reading import FLAT_OPTIONS, Options, Reading, map_level
from lurker.levels._side_view_roles import roles_of
from lurker.levels._side_view_tracks import track_of


class _Field(Struct, kw_only=True):
    name: str = field(name="__identifier")
    type: str = field(name="__type", default="")
    value: Any = field(name="__value", default=None)


class _Cell(Struct):
    cx: Whole
    cy: Whole


class _Entity(Struct, kw_only=True, rename="camel"):
    name: str = field(name="__identifier")
    pivot: tuple[Number, Number] | None = field(name="__pivot", default=None)
    tags: tuple[str, ...] = field(name="__tags", default=())
    iid: str | None = None
    def_uid: int | None = None
    px: tuple[Number, Number]
    width: Number | None = None
    height: Number | None = None
    field_instances: tuple[_Field, ...] = ()


class _OldValue(Struct, rename="camel"):
    coord_id: Count
    v: Count


class _Tile(Struct):
    px: tuple[Whole, Whole]


class _Layer(Struct, kw_only=True, rename="camel"):
    name: str = field(name="__identifier")
    type: str = field(name="__type")
    columns: Count = field(name="__cWid")
    rows: Count = field(name="__cHei")
    cell: Size = field(name="__gridSize")
    x: Number = field(name="__pxTotalOffsetX", default=0.0)
    y: Number = field(name="__pxTotalOffsetY", default=0.0)
    layer_def_uid: int | None = None
    int_grid_csv: tuple[Count, ...] | None = None
    int_grid: tuple[_OldValue, ...] | None = None
    grid_tiles: tuple[_Tile, ...] = ()
    auto_layer_tiles: tuple[_Tile, ...] = ()
    entity_instances: tuple[_Entity, ...] = ()


class _Level(Struct, kw_only=True, rename="camel"):
    px_wid: Size
    px_hei: Size
    layer_instances: tuple[_Layer, ...]


class _Named(Struct, rename="camel"):
    """An IntGrid value, a group of them, or a level's entry in its project."""

    identifier: str | None = None
    value: Count | None = None
    uid: int | None = None
    group_uid: int | None = None
    iid: str | None = None
    external_rel_path: str | None = None


class _LayerDefinition(Struct, rename="camel"):
    identifier: str = ""
    uid: int | None = None
    int_grid_values: tuple[_Named, ...] = ()
    int_grid_values_groups: tuple[_Named, ...] = ()


class _EntityDefinition(Struct, rename="camel"):
    uid: int | None = None
    width: Number = 0.0
    height: Number = 0.0
    pivot_x: Number = 0.0
    pivot_y: Number = 0.0


class _Definitions(Struct):
    layers: tuple[_LayerDefinition, ...] = ()
    entities: tuple[_EntityDefinition, ...] = ()


class _World(Struct):
    levels: tuple[dict[str, Any], ...] = ()


class _Project(_World):
    defs: _Definitions = field(default_factory=_Definitions)
    worlds: tuple[_World, ...] = ()


def read_ldtk(file: Path, document: dict[str, Any], options: Options) -> Reading:
    """One level of a project, in its own pixels, with (0, 0) at its top left corner."""
    options.allow("an LDtk level", *FLAT_OPTIONS, "level")
    budget = Budget()
    if "layerInstances" in document:
        project = _Project((document,), _definitions_near(file, budget))
    else:
        project = shaped(document, _Project, "LDtk project")
    entries = [entry for world in (project, *project.worlds) for entry in world.levels]
    listing = shaped(entries, list[_Named], "LDtk project")
    index = _index_of(options.level, listing)
    level = _level(file, entries[index], listing[index], budget)

    placed = sum(len(layer.entity_instances) for layer in level.layer_instances)
    _limits.check_count(placed, _limits.MARKERS, "entities")

    cells: dict[Piece, tuple[_Layer, NDArray[np.uint32]]] = {}
    entities: dict[Piece, tuple[Marker, shapely.Polygon]] = {}
    pieces: list[Piece] = []
    for layer in level.layer_instances:
        if layer.type == "Entities":
            found = dict(_entities(layer, project.defs, level.px_hei if options.y_up else None))
            entities |= found
            pieces += found
        else:
            values = _values(layer, budget)
            for piece in _cell_pieces(layer, values, project.defs):
                cells[piece] = layer, values
                pieces.append(piece)
    roles, remarks = roles_of(
        pieces, options, _detect, (layer.name for layer in level.layer_instances)
    )
    role_of = dict(zip(pieces, roles, strict=True))

    drawing = Drawing(shapely.box(0, 0, level.px_wid, level.px_hei))
    walled = [layer for piece, (layer, _) in cells.items() if role_of[piece] == WALL]
    main = next(iter([*walled, *level.layer_instances]), None)
    if main is not None:
        _limits.check_cells(main.columns, main.rows)
        drawing.grid = _grid(main, np.zeros((main.rows, main.columns), dtype=np.bool_))
    for piece, (layer, values) in cells.items():
        if role_of[piece]:
            drawing.add_cells(role_of[piece], _grid(layer, values == (piece.number or 1)))
    for piece, (_, box) in entities.items():
        drawing.add(role_of[piece], [box])

    markers = [found for piece, (found, _) in entities.items() if is_marker(piece, role_of[piece])]
    tile = main.cell if main else 16
    for piece, (marker, box) in entities.items():
        if role_of[piece] == MOVING:
            drawing.tracks.append(track_of(marker, box.bounds, tile, level.px_hei, 1.0))
    names = [entry.identifier or str(number) for number, entry in enumerate(listing)]
    notes = [f"Its levels are {', '.join(names)}. Choose one with level= (--level)."]
    return Reading(
        map_level(drawing, markers, options, tile=tile, height=level.px_hei),
        f"LDtk level {names[index]}",
        summary(pieces, roles),
        notes * (len(names) > 1) + remarks,
    )


def _definitions_near(file: Path, budget: Budget) -> _Definitions:
    """The definitions for a separate level, from the project that its folder is named after."""
    folder = file.absolute().parent
    with contextlib.suppress(LurkerError):
        project = find_beside(folder, f"{folder.name}.ldtk", "project")
        return shaped(parse_json(budget.read_text(project)), _Project, "LDtk project").defs
    return _Definitions()


def _index_of(wanted: str | int | None, listing: Sequence[_Named]) -> int:
    if not listing:
        raise BadValueError("The LDtk project has no levels.")
    if wanted is None:
        return 0
    for index, entry in enumerate(listing):
        if folded(str(wanted)) in (folded(entry.identifier or ""), entry.iid):
            return index
    if str(wanted) in map(str, range(len(listing))):
        return int(wanted)
    raise BadValueError(
        f"There is no level {wanted!r}: give a name, or a number from 0 to {len(listing) - 1}. "
        + suggest(wanted, [entry.identifier for entry in listing if entry.identifier])
    )


def _level(file: Path, values: dict[str, Any], entry: _Named, budget: Budget) -> _Level:
    if values.get("layerInstances") is not None or not entry.external_rel_path:
        return shaped(values, _Level, "LDtk level")
    separate = find_beside(file, entry.external_rel_path, "level file")
    with blaming(separate):
        return shaped(parse_json(budget.read_text(separate)), _Level, "LDtk level")


def _values(layer: _Layer, budget: Budget) -> NDArray[np.uint32]:
    """A layer's IntGrid values, or 1 wherever it has a tile."""
    _limits.check_cells(layer.columns, layer.rows)
    budget.spend(4 * layer.columns * layer.rows)
    values = np.zeros((layer.rows, layer.columns), dtype=np.uint32)
    if layer.type != "IntGrid":
        for tile in (*layer.grid_tiles, *layer.auto_layer_tiles):
            column, row = tile.px[0] // layer.cell, tile.px[1] // layer.cell
            if 0 <= column < layer.columns and 0 <= row < layer.rows:
                values[row, column] = 1
    elif layer.int_grid_csv is not None:
        if len(layer.int_grid_csv) != values.size:
            count = len(layer.int_grid_csv)
            raise damaged(f"layer {layer.name!r} has {count} values for {values.size} cells")
        values.flat[:] = layer.int_grid_csv
    else:
        # Before LDtk 0.8 only the filled cells were listed, and their values began at 0.
        for old in layer.int_grid or ():
            if old.coord_id >= values.size or old.v >= 2**31:
                raise damaged(f"layer {layer.name!r} has a value outside its grid")
            values.flat[old.coord_id] = old.v + 1
    return values


def _cell_pieces(layer: _Layer, values: NDArray[np.uint32], defs: _Definitions) -> Iterator[Piece]:
    holder = Layer(layer.name)
    if layer.type != "IntGrid":
        yield Piece(form="tiles", layer=holder, count=int(values.sum()))
        return
    by_uid = [found for found in defs.layers if found.uid == layer.layer_def_uid]
    by_name = [found for found in defs.layers if found.identifier == layer.name]
    definition = next(iter([*by_name, *by_uid]), _LayerDefinition())
    groups = {group.uid: group.identifier or "" for group in definition.int_grid_values_groups}
    known = {entry.value or n: entry for n, entry in enumerate(definition.int_grid_values, 1)}
    counts = dict(zip(*(part.tolist() for part in np.unique_counts(values)), strict=True))
    for value in sorted({*known, *counts} - {0}) or [1]:
        entry = known.get(value, _Named())
        yield Piece(
            form="values",
            layer=holder,
            name=entry.identifier or "",
            kind=groups.get(entry.group_uid, ""),
            number=value,
            count=counts.get(value, 0),
        )


def _detect(pieces: Sequence[Piece]) -> list[bool]:
    """Which pieces are walls. What the project defines but this level never uses has no say."""
    found = _conventions.detect(pieces)
    used = [piece for piece, wall in zip(pieces, found, strict=True) if wall and piece.count]
    if any(piece.form == "values" for piece in used):
        # Tile layers are then only the art for the IntGrid's walls.
        return [wall and piece.form != "tiles" for piece, wall in zip(pieces, found, strict=True)]
    if used:
        return found
    # A new IntGrid layer has one nameless value, 1, and most authors draw their walls with it.
    ones = [piece for piece in pieces if piece.number == 1]
    ones = [piece for piece in ones if piece.count] or ones
    if len(ones) == 1 and ones[0].layer.name.lower().startswith("intgrid") and not ones[0].name:
        return [wall or piece is ones[0] for piece, wall in zip(pieces, found, strict=True)]
    _warn_of_unused_walls(
        [piece for piece, wall in zip(pieces, found, strict=True) if wall], pieces
    )
    return found


def _warn_of_unused_walls(walls: Sequence[Piece], pieces: Sequence[Piece]) -> None:
    """Warn if a layer's only wall value is unused, since its other values may be the walls."""
    for wall in walls:
        others = [piece for piece in pieces if piece.layer is wall.layer and piece.count]
        if others and wall.form == "values":
            names = [piece.name or piece.number for piece in others]
            warn(
                f"This level has no walls: layer {wall.layer.name!r} never uses its value "
                f"{wall.name or wall.number!r}. Name its walls, as in walls={names}, or if it has "
                "none give walls=[]."
            )
            return


def _grid(layer: _Layer, cells: NDArray[np.bool_]) -> Grid:
    return Grid(cells, (layer.x, layer.y), (layer.cell, layer.cell))


def _entities(
    layer: _Layer, defs: _Definitions, flip_at: float | None
) -> Iterator[tuple[Piece, tuple[Marker, shapely.Polygon]]]:
    holder = Layer(layer.name)
    definitions = {definition.uid: definition for definition in defs.entities}
    for entity in layer.entity_instances:
        usual = definitions.get(entity.def_uid, _EntityDefinition())
        width = usual.width if entity.width is None else entity.width
        height = usual.height if entity.height is None else entity.height
        pivot_x, pivot_y = entity.pivot or (usual.pivot_x, usual.pivot_y)
        left = layer.x + entity.px[0] - pivot_x * width
        top = layer.y + entity.px[1] - pivot_y * height
        right, bottom = left + width, top + height
        centre = (left + width / 2, top + height / 2)
        corners = ((left, top), (right, top), (right, bottom), (left, bottom))
        properties, route = _fields(entity, layer, flip_at)
        marker = Marker(
            name=entity.name,
            kind=entity.name,
            position=centre,
            points=(centre, *route) if route else corners,
            properties=properties,
            layer=layer.name,
            closed=not route,
            id=entity.iid,
        )
        piece = Piece(
            form="object",
            layer=holder,
            name=entity.name,
            kind=entity.name,
            properties=properties,
            aliases=entity.tags,
        )
        yield piece, (marker, shapely.Polygon(corners))


def _fields(
    entity: _Entity, layer: _Layer, flip_at: float | None
) -> tuple[dict[str, Any], list[Point]]:
    """An entity's fields with their points in the game's units, and its first list of points."""

    def centre(value: Any) -> Point:
        cell = shaped(value, _Cell, "LDtk point")
        return (layer.x + (cell.cx + 0.5) * layer.cell, layer.y + (cell.cy + 0.5) * layer.cell)

    def shown(point: Point) -> Point:
        return point if flip_at is None else (point[0], flip_at - point[1])

    properties: dict[str, Any] = {}
    route: list[Point] = []
    for found in entity.field_instances:
        value = found.value
        if found.type == "Point" and value is not None:
            value = shown(centre(value))
        elif found.type == "Array<Point>" and isinstance(value, list):
            points = [centre(item) for item in value if item is not None]
            value, route = [shown(point) for point in points], route or points
        properties[found.name] = value
    return properties, route
