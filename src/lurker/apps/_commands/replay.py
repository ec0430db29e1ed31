"""``lurker replay``"""

from __future__ import annotations

import importlib
import os
import runpy
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from lurker._errors import BadFileError, BadValueError, suggest

_BRAINS = "Your own brains: a dict from names to brains, as MODULE:NAME or FILE.py:NAME."


def replay(
    file: Annotated[Path, typer.Argument(metavar="RECORDING", help="What record() wrote.")],
    brains: Annotated[str | None, typer.Option(metavar="WHERE:NAME", help=_BRAINS)] = None,
    until: Annotated[float | None, typer.Option(help="Stop at this time, in seconds.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Try even if another version or platform made it.")
    ] = False,
) -> None:
    """Simulate a recording again, and name the first tick that differs."""
    from lurker import debug
    from lurker.simulation._registry import MissingBrainError

    given = None if brains is None else _imported(brains)
    try:
        result = debug.replay(file, brains=given, until=until, force=force)
    except BadFileError as error:
        if isinstance(error.__cause__, MissingBrainError):
            raise BadFileError(f"{error} Here, that is --brains FILE.py:NAME.") from error
        raise
    print(result)
    if not result.matched:
        raise typer.Exit(1)
    print(f"Fingerprint: {result.world.fingerprint()}")


def _imported(spec: str) -> Mapping[str, Any]:
    """Run the code that the user has named, as Python would if they imported it from here."""
    where, _, name = spec.rpartition(":")
    if not (where and name.isidentifier()):
        raise BadValueError(
            f"--brains must be like game.enemies:BRAINS or ai.py:BRAINS, not {spec}."
        )
    is_file = where.endswith(".py")
    sys.path.insert(0, os.path.dirname(os.path.abspath(where)) if is_file else os.getcwd())
    try:
        names = runpy.run_path(where) if is_file else vars(importlib.import_module(where))
    except Exception as error:
        raise BadValueError(f"--brains: {where} cannot be imported ({error}).") from error
    if name not in names:
        public = [each for each in names if not each.startswith("_")]
        raise BadValueError(f"--brains: {where} has no {name}. {suggest(name, public)}")
    found = names[name]
    return found if isinstance(found, Mapping) else {name: found}
