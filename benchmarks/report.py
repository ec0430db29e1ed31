"""What every benchmark shares: a row of the table, timing, and the real levels."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LURKER_DATA") or ROOT.parent / "shared" / "data")


class Row(NamedTuple):
    """One measurement. ``met`` is None for a figure that has no goal."""

    work: str
    ours: str
    peer: str = ""
    goal: str = ""
    met: bool | None = None


class UnavailableError(Exception):
    """A peer or a level is missing. The message says how to get it."""


def real_level(name: str) -> Path:
    """A file of the real levels, which the repository does not hold."""
    if not (DATA / name).exists():
        raise UnavailableError(f"{name} is not in {DATA}: set LURKER_DATA to the folder of levels")
    return DATA / name


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs, which is the one least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def show(rows: Iterable[Row]) -> None:
    """Print rows as lines of a Markdown table."""
    verdicts = {True: "yes", False: "**no**", None: ""}
    for *cells, met in rows:
        print(
            "|", " | ".join([*cells, verdicts[None if met is None else bool(met)]]), "|", flush=True
        )
