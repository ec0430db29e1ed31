"""What the commands that take a scenario share."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lurker._errors import BadFileError

if TYPE_CHECKING:
    from lurker.playtest import Scenario

_BRAINS = "Your own brains: a dict from names to brains, as MODULE:NAME or FILE.py:NAME."

File = Annotated[Path, typer.Argument(help="A scenario (.toml), or a level with markers.")]
Brains = Annotated[str | None, typer.Option(metavar="WHERE:NAME", help=_BRAINS)]
Enemies = Annotated[
    int | None, typer.Option(help="Place this many guards at random, in place of the file's.")
]


def importable(reference: str) -> str:
    """``MODULE:NAME``, given that or ``FILE.py:NAME``, whose folder is added to the path."""
    where, colon, name = reference.rpartition(":")
    if not colon:
        return reference
    file = Path(where).absolute() if where.endswith(".py") else None
    if file and not file.is_file():
        raise BadFileError(f"{where}: no such file. Check the path and its spelling.")
    sys.path.insert(0, str(file.parent) if file else os.getcwd())
    return f"{file.stem if file else where}:{name}"


def opened(
    file: Path, brains: str | None, enemies: int | None, reading: dict[str, Any]
) -> Scenario:
    """The scenario, after a line about whatever had to be made up for it."""
    from lurker.playtest import Scenario
    from lurker.playtest._scenario import setup_of, with_random_guards
    from lurker.playtest._text import written

    scenario = Scenario.load(file, brains=brains and importable(brains), **reading)
    given = setup_of(scenario)
    if enemies is not None:
        scenario = with_random_guards(scenario, enemies)
    elif not (given.spawns or any(each.method == "add_director" for each in given.fixtures)):
        _note("it has no enemies. Name markers for them, write a scenario, or pass --enemies N")
    for name, place in (("start", scenario.start), ("goal", scenario.goal)):
        if getattr(given, name) is None:
            _note(f"it has no {name} for the player, so {written(place)} is used")
    return scenario


def check_writable(*files: Path | None) -> None:
    """Refuse a name that cannot be written now, and not after minutes of work."""
    for file in filter(None, files):
        if os.path.isdir(file):
            raise BadFileError(f"{file}: this is a folder. Name a file in it.")
        if not os.path.isdir(file.parent):
            raise BadFileError(f"{file}: the folder {file.parent} does not exist. Make it.")


def _note(words: str) -> None:
    print(f"note: {words}.", file=sys.stderr)
