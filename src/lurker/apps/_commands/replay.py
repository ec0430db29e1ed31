"""``lurker replay``"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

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

    given = brains_in(brains and importable(brains))
    result = debug.replay(file, brains=given, until=until, force=force)
    print(result)
    if not result.matched:
        raise typer.Exit(1)
    print(f"Fingerprint: {result.world.fingerprint()}")
