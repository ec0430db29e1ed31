"""``lurker replay``"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from lurker._errors import BadFileError
from lurker.apps._scenario_options import Brains, importable


def replay(
    file: Annotated[Path, typer.Argument(metavar="RECORDING", help="What record() wrote.")],
    brains: Brains = None,
    until: Annotated[float | None, typer.Option(help="Stop at this time, in seconds.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Try even if another version or platform made it.")
    ] = False,
) -> None:
    """Simulate a recording again, and name the first tick that differs."""
    from lurker import debug
    from lurker.playtest._code import brains_in
    from lurker.simulation._registry import MissingBrainError

    given = brains_in(brains and importable(brains))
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
