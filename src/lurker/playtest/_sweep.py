"""Many runs, over seeds, bots and varied values."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import math
import reprlib
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lurker import _progress
from lurker._checks import whole
from lurker._errors import BadValueError, warn
from lurker._storage import AnyPath, as_path, cache_folder
from lurker.playtest._bots import Bot, name_of
from lurker.playtest._executors import Task, carry_out, cores, local_processes
from lurker.playtest._faults import misplaced
from lurker.playtest._jobs import Job, job_for, packed
from lurker.playtest._journal import Journal
from lurker.playtest._keys import duration
from lurker.playtest._playing import play
from lurker.playtest._rates import Result
from lurker.playtest._results import Sweep
from lurker.playtest._run import Run
from lurker.playtest._scenario import Scenario, checked_scenario, setup_of

_MOST_RUNS = 5_000_000
_BYTES_A_RUN = 100_000  # A larger level goes with more runs at a time.
_LARGEST_TASK = 16
_REHEARSAL = 0.25


class _Case(NamedTuple):
    bot: Bot
    values: dict[str, Any]
    scenario: Scenario
    job: Job


def sweep(
    scenario: Scenario,
    bots: Iterable[Bot] | Bot = ("sneak", "rush"),
    *,
    runs: int = 100,
    seed: int = 0,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seconds: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    journal: AnyPath | bool = False,
) -> Sweep:
    """Let bots play many times. The numbers are the same wherever the runs are played.

    Args:
        scenario: What to play.
        bots: One or more, each as for `play`.
        runs: How many for each bot and each choice of values. All choices get the same seeds.
        seed: The first of those seeds.
        vary: The values to try for each key of `Scenario.vary`, in every combination.
        seconds: The time limit, in place of the scenario's.
        workers: How many local processes play. By default one for each core; 1 starts none.
        executor: Any ``concurrent.futures.Executor`` to play on instead. It is left open.
        journal: A file that keeps each run as it finishes, and supplies those that it already
            has. With True, one in the cache is used and is deleted once the sweep is complete.
    """
    scenario, seed = checked_scenario(scenario), whole(seed, "seed", least=-(2**62), most=2**62)
    seeds = range(seed, seed + whole(runs, "runs", least=1))
    limit = setup_of(scenario).seconds if seconds is None else duration(seconds, "seconds")
    if executor is not None and not isinstance(executor, Executor):
        raise BadValueError(
            f"executor must be a concurrent.futures.Executor, not {reprlib.repr(executor)}. "
            "For Dask, pass client.get_executor()."
        )
    workers = cores() if workers is None else whole(workers, "workers", least=1)
    cases = _cases(scenario, bots, _choices(vary, len(seeds)), limit)
    jobs = {case.job.key: case.job for case in cases}
    _check_places(scenario)
    file = _journal_file(journal, jobs)
    kept = Journal(file)

    missing = {key: [s for s in seeds if (key, s) not in kept.runs] for key in jobs}
    total, left = len(jobs) * len(seeds), sum(map(len, missing.values()))
    task = "playing 1 run" if total == 1 else f"playing {total:,} runs"
    task += f" ({total - left:,} already done)" if left < total else ""

    def keep(job: Job, finished: list[Run]) -> None:
        nonlocal left
        kept.add(job.key, finished)
        left -= len(finished)
        _progress.report(task, 1 - left / total)

    # A moment of each game compiles and bakes once for all workers, and finds mistakes at once.
    for case in cases if left else ():
        play(case.scenario, case.bot, seed=seed, seconds=min(_REHEARSAL, limit))
    _progress.report(task, 1 - left / total)
    with contextlib.ExitStack() as stack:
        if executor is None and min(workers, left) > 1:
            executor = stack.enter_context(local_processes(min(workers, left), jobs.values()))
        carry_out(_tasks(jobs, missing), executor, keep)
    if journal is True and file:
        file.unlink(missing_ok=True)

    results = [
        Result(bot=name_of(bot), values=values, runs=tuple(kept.runs[job.key, s] for s in seeds))
        for bot, values, _, job in cases
    ]
    return Sweep(name=scenario.name, seconds=limit, results=tuple(results), _scenario=scenario)


def _choices(vary: Mapping[str, Iterable[Any]] | None, runs: int) -> list[dict[str, Any]]:
    if not isinstance(vary, Mapping | None):
        raise BadValueError(
            f'vary must be a dict such as {{"sight.range": [10, 20]}}, not {reprlib.repr(vary)}.'
        )
    axes = {}
    for key, given in (vary or {}).items():
        axes[key] = list(given) if _is_several(given) else [given]
        if not axes[key]:
            raise BadValueError(f"{key} has no values to try. Give at least one.")
    if (total := runs * math.prod(map(len, axes.values()))) > _MOST_RUNS:
        raise BadValueError(f"That is {total:,} runs for each bot. The limit is {_MOST_RUNS:,}.")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not (isinstance(value, str) or callable(value))


def _cases(
    scenario: Scenario, bots: Any, choices: list[dict[str, Any]], limit: float
) -> list[_Case]:
    if not (bots := list(bots) if _is_several(bots) else [bots]):
        raise BadValueError('bots is empty. Give at least one, such as "sneak".')
    level, variants = packed(scenario.level), [scenario.vary(values) for values in choices]
    return [
        _Case(bot, values, variant, job_for(variant, bot, limit, level))
        for bot in bots
        for values, variant in zip(choices, variants, strict=True)
    ]


def _check_places(scenario: Scenario) -> None:
    """Warn of spawns in walls and of a goal out of reach, with which the rates would mislead."""
    for fault in misplaced(scenario, setup_of(scenario).furnished(0)):
        warn(f"{fault.message} `lurker audit` lists all faults.")


def _journal_file(journal: AnyPath | Literal[True, False], keys: Iterable[str]) -> Path | None:
    if journal is not True:
        return as_path(journal, "journal") if journal else None
    folder = cache_folder() / "playtests"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        warn(f"{folder} cannot be made, so an interruption would lose the runs. Name a journal.")
        return None
    return folder / f"{hashlib.sha256(repr(sorted(keys)).encode()).hexdigest()[:24]}.jsonl"


def _tasks(jobs: Mapping[str, Job], missing: Mapping[str, list[int]]) -> Iterable[Task]:
    for key, job in jobs.items():
        size = min(1 + len(job.level) // _BYTES_A_RUN, _LARGEST_TASK)
        for first in range(0, len(missing[key]), size):
            yield job, tuple(missing[key][first : first + size])
