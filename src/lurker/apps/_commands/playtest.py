"""``lurker playtest``"""

from __future__ import annotations

import contextlib
import re
import sys
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lurker._errors import BadValueError, LurkerError
from lurker.apps._level_options import reads_a_scenario
from lurker.apps._scenario_options import Brains, Enemies, File, check_writable, importable, opened

if TYPE_CHECKING:
    from lurker.playtest import Scenario, Sweep

_KINDS_OF_RUN = ("escaped", "died", "timeout", "detected")
_INTERRUPTED = 130
_BOT = (
    "sneak, rush, evade, fight, or your own as MODULE:NAME or FILE.py:NAME. Repeat it. "
    "By default, the first two."
)
_WHICH = f"The run to record: a seed, or the first of: {', '.join(_KINDS_OF_RUN)}."


@reads_a_scenario
def playtest(
    file: File,
    bot: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_BOT)] = None,
    runs: Annotated[int, typer.Option(help="Seeds for each bot and each choice of values.")] = 100,
    seed: Annotated[int, typer.Option(help="The first seed.")] = 0,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Values to try, as sight.range=10,15,20. Repeat it."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(help="A run's time limit: the scenario's, or 120.")
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="PAGE", help="Write one page, with maps of sightings and deaths."),
    ] = None,
    json: Annotated[Path | None, typer.Option(metavar="DATA", help="Write it all as JSON.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the rates, as .png or .svg.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write one run's recording for lurker view.")
    ] = None,
    record_run: Annotated[str | None, typer.Option(metavar="WHICH", help=_WHICH)] = None,
    workers: Annotated[
        int | None, typer.Option(help="Local processes. By default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster.")
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep runs here, for later sweeps to reuse.")
    ] = None,
    enemies: Enemies = None,
    brains: Brains = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Let bots play many seeds, and report rates of detection, death and escape."""
    from lurker.playtest import sweep
    from lurker.playtest._diagram import checked_suffix
    from lurker.playtest._executors import dask_cluster

    values = _varied(vary or [])
    _check_choice(record_run, record, range(seed, seed + runs))
    check_writable(html, json, plot, record, journal)
    if plot:
        checked_suffix(plot)
    if scheduler and workers is not None:
        raise BadValueError("--workers counts local processes, so leave it out with --scheduler.")
    bots = [
        importable(name.strip()) for names in bot or ["sneak,rush"] for name in names.split(",")
    ]
    scenario = opened(file, brains, enemies, reading)
    try:
        with contextlib.nullcontext() if scheduler is None else dask_cluster(scheduler) as executor:
            found = sweep(
                scenario,
                bots,
                runs=runs,
                seed=seed,
                vary=values,
                seconds=seconds,
                workers=workers,
                executor=executor,
                journal=journal or True,
            )
    except KeyboardInterrupt:
        print("\nStopped. The same command picks up from the finished runs.", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    print(
        f"{found}\nIn brackets: 95% confidence intervals. A run lasts {found.seconds:g} s at most."
    )
    for path, save in ((html, found.save_html), (json, found.save_json), (plot, found.save_plot)):
        if path:
            save(path)
            print(f"Wrote {path}")
    if record:
        _record(scenario, found, record_run or str(seed), record)


def _varied(given: list[str]) -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {}
    for each in given:
        key, _, listed = (part.strip() for part in each.rpartition("="))
        words = [word.strip() for word in re.findall(r"(?:\[[^\]]*\]|[^,])+", listed)]
        if not (key and words and all(words)):
            raise BadValueError(f"--vary must be like sight.range=10,15,20, not {each!r}.")
        if key in values:
            raise BadValueError(f"--vary has {key} twice. List all its values in one.")
        values[key] = list(map(_value, words))
    return values


def _value(word: str) -> Any:
    """A value as TOML has it, with no need for quotes round a name or a 0 before a point."""
    with contextlib.suppress(tomllib.TOMLDecodeError):
        value = tomllib.loads(f"value = {word.lower() if word.istitle() else word}")["value"]
        return value if isinstance(value, int | float | str | list) else word
    with contextlib.suppress(ValueError):
        return float(word)
    return word


def _check_choice(which: str | None, record: Path | None, seeds: range) -> None:
    if which is not None and record is None:
        raise BadValueError("--record-run chooses a run to record. Add --record FILE.")
    if which is None or which in _KINDS_OF_RUN:
        return
    if not (re.fullmatch(r"-?[0-9]+", which) and int(which) in seeds):
        raise BadValueError(
            f"--record-run must be one of the seeds, {seeds.start} to {seeds.stop - 1}, "
            f"or one of {', '.join(_KINDS_OF_RUN)}, not {which!r}."
        )


def _record(scenario: Scenario, found: Sweep, which: str, file: Path) -> None:
    from lurker.playtest import play
    from lurker.playtest._text import shown

    for result in found:
        for run in result.runs:
            if which in (str(run.seed), run.outcome) or (which == "detected" and run.detected):
                varied = scenario.vary(result.values)
                play(varied, result.bot, seed=run.seed, seconds=found.seconds, record=file)
                values = "".join(f", {key}={shown(each)}" for key, each in result.values.items())
                print(f"Recorded {result.bot}{values}, seed {run.seed}: {run.outcome}.")
                print(f"To watch it: lurker view {file}")
                return
    raise LurkerError(f"No run was {which!r}, so none was recorded.")
