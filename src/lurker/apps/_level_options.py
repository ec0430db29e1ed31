"""The options that say how to read a level, the same in every command."""

import functools
import inspect
from collections.abc import Callable, Container
from typing import Annotated, Any

import typer

_OPTIONS: dict[str, tuple[Any, str]] = {
    "walls": (list[str], "A layer, class, object or node that is solid. Repeat it; '' for none."),
    "cover": (list[str], "One that blocks only sight."),
    "barriers": (list[str], "One that blocks only movement."),
    "side_view": (bool, "A platformer's map, seen from the side."),
    "one_way": (list[str], "In a side view, a platform that bodies jump up through."),
    "ladders": (list[str], "One that they climb."),
    "hazards": (list[str], "One that they never touch."),
    "up": (str, "The up axis of a 3D level: y or z."),
    "y_up": (bool, "Flip a 2D map, as Arcade does."),
    "units_per_metre": (float, "By default a tile or a mesh unit is a metre."),
    "level": (str, "An LDtk level's name or number."),
    "navmesh": (str, "A ready navmesh's file or node."),
    "cell": (float, "The size of a text map's or height map's cells."),
    "height": (float, "How high white is in a height map."),
}
SIDE_VIEW = ("side_view", "one_way", "ladders", "hazards")


def flag(name: str) -> str:
    """The flag for an argument of ``load_level``. A plain ``--height`` is a body's."""
    return "--map-height" if name == "height" else f"--{name.replace('_', '-')}"


def reads_a_level(command: Callable[..., None], hidden: Container[str] = ()) -> Callable[..., None]:
    """Give a command these options, and hand it those that were given as ``reading``."""
    added = {name: _parameter(name, name in hidden) for name in _OPTIONS}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(each.name) for name, each in added.items()}
        reading = {name: value for name, value in given.items() if value or type(value) is float}
        command(**arguments, reading=reading)

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*(each for each in own if each.name != "reading"), *added.values()]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def reads_a_scenario(command: Callable[..., None]) -> Callable[..., None]:
    """`reads_a_level`, for a command that takes a side view's options only to say why it cannot."""
    return reads_a_level(command, hidden=SIDE_VIEW)


def _parameter(name: str, hidden: bool) -> inspect.Parameter:
    kind, about = _OPTIONS[name]
    shown = {bool: None, float: "NUMBER"}.get(kind, "AXIS" if name == "up" else "NAME")
    option = typer.Option(
        flag(name), metavar=shown, help=about, hidden=hidden, rich_help_panel="Reading the level"
    )
    return inspect.Parameter(
        flag(name).lstrip("-").replace("-", "_"),
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind if kind is bool else kind | None, option],
    )
