"""Telling the user about long waits: compiling kernels and baking large levels."""

from __future__ import annotations

import sys
from collections.abc import Callable

Listener = Callable[[str, float], None]


class _Console:
    """Keeps one line up to date on a terminal; elsewhere prints a line for each quarter."""

    def __init__(self) -> None:
        self._last = ("", -1)

    def __call__(self, task: str, done: float) -> None:
        stream = sys.stderr
        if stream is None:  # A windowed app on Windows has none.
            return
        line = f"lurker: {task} {done:4.0%}"
        if stream.isatty():
            print(f"\r{line}", end="\n" if done >= 1 else "", file=stream, flush=True)
        elif self._last != (quarter := (task, int(done * 4))):
            self._last = quarter
            print(line, file=stream, flush=True)


_listener: Listener = _Console()


def on_progress(listener: Listener | None) -> None:
    """Have ``listener(task, done)`` called during long waits, as for a loading screen.

    ``done`` runs from 0 to 1. With None, progress goes to standard error, as it does at first.
    """
    global _listener
    _listener = listener or _Console()


def report(task: str, done: float) -> None:
    """Say how far along a long task is. Its last report has ``done`` at 1."""
    _listener(task, done)
