"""``lurker audit``"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from lurker._errors import BadValueError, suggest
from lurker.apps._level_options import reads_a_scenario
from lurker.apps._scenario_options import Brains, Enemies, File, check_writable, opened

_FAULTY = 3  # 1 is an error, and 2 a wrong command line.


@reads_a_scenario
def audit(
    file: File,
    html: Annotated[
        Path | None, typer.Option(metavar="PAGE", help="Write one self-contained page.")
    ] = None,
    json: Annotated[Path | None, typer.Option(metavar="DATA", help="Write it all as JSON.")] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help=f"Exit with status {_FAULTY} if there are faults.")
    ] = False,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="A kind of fault that --strict lets pass. Repeat it."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(help="How long to watch: 120, or the longest patrol.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same audit.")] = 0,
    spacing: Annotated[
        float | None, typer.Option(help="The side of the heat map's squares, in the game's units.")
    ] = None,
    enemies: Enemies = None,
    brains: Brains = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Map what enemies watch, find the safest way, and list a level's faults."""
    from lurker import playtest
    from lurker.playtest._faults import FAULT_KINDS

    for kind in allow or ():
        if kind not in FAULT_KINDS:
            raise BadValueError(
                f"--allow: there is no fault {kind!r}. {suggest(kind, FAULT_KINDS)}"
            )
    check_writable(html, json)
    scenario = opened(file, brains, enemies, reading)
    found = playtest.audit(scenario, seconds=seconds, seed=seed, spacing=spacing)
    print(found)
    for path, save in ((html, found.save_html), (json, found.save_json)):
        if path:
            save(path)
            print(f"Wrote {path}")
    if strict and any(fault.kind not in (allow or ()) for fault in found.faults):
        raise typer.Exit(_FAULTY)
