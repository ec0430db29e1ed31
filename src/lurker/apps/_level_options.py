"""The options that say how to read a level, the same in every command."""

from typing import Annotated, Any

import typer

_PANEL = "Reading the level"
_NAMES = (
    *("walls", "cover", "barriers", "up", "y_up", "units_per_metre", "level", "navmesh", "cell"),
    "height",
)


def _option(about: str, *names: str) -> object:
    return typer.Option(*names, help=about, rich_help_panel=_PANEL)


Walls = Annotated[
    list[str] | None,
    _option("A layer, class, object or node that is solid. Repeat it; '' for none."),
]
Cover = Annotated[list[str] | None, _option("One that blocks only sight.")]
Barriers = Annotated[list[str] | None, _option("One that blocks only movement.")]
Up = Annotated[str | None, _option("The up axis of a 3D level: y or z.")]
YUp = Annotated[bool, _option("Flip a 2D map, as Arcade does.", "--y-up")]
UnitsPerMetre = Annotated[float | None, _option("By default a tile or a mesh unit is a metre.")]
WhichLevel = Annotated[str | None, _option("An LDtk level's name or number.")]
ReadyNavmesh = Annotated[str | None, _option("A ready navmesh's file or node.")]
Cell = Annotated[float | None, _option("The size of a text map's or height map's cells.")]
Height = Annotated[float | None, _option("How high white is in a height map.", "--map-height")]


def chosen(context: typer.Context) -> dict[str, Any]:
    """Those of these options that a command was given, as ``load_level`` takes them."""
    given = {name: context.params[name] for name in _NAMES}
    given = {name: list(value) if type(value) is tuple else value for name, value in given.items()}
    return {name: value for name, value in given.items() if value or type(value) is float}
