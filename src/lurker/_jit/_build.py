"""Compiling many kernels at once, on every core, with progress."""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

from lurker import _progress
from lurker._jit._cache import reach
from lurker._jit._decorators import KERNELS, Compiled, F
from lurker._jit._sources import child_environment, import_kernels

_TASK = "compiling kernels (first run only)"
_MOST_WORKERS = 7
_ENTRY_POINTS: dict[object, object] = {}


def all_kernels() -> list[Callable[..., Any]]:
    """Every kernel in Lurker."""
    import_kernels()
    return [each for name, each in KERNELS.items() if name.startswith("lurker.")]


def prepare(*kernels: Callable[..., Any]) -> None:
    """Make kernels ready to call, so that none compiles in the middle of a game."""
    waiting = [each for each in cast(tuple[Compiled, ...], kernels) if not each.overloads]
    waiting = list(dict.fromkeys(waiting))
    missing = [each for each in waiting if each.cache and each.cache.stored() is None]
    if missing:
        with _rare_collections():
            _Build(missing).run()
    for each in waiting:
        each.ready()


def unchecked(kernel: F) -> F:
    """A prepared kernel that does not check its arguments' types, which takes microseconds.

    It is only for callers that make the arrays themselves, since a wrong one would be misread.
    """
    if kernel not in _ENTRY_POINTS:
        prepare(kernel)
        (built,) = cast(Compiled, kernel).overloads.values()
        _ENTRY_POINTS[kernel] = built.entry_point
    return cast(F, _ENTRY_POINTS[kernel])


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """The compiler makes millions of objects, and collecting takes a tenth of its time."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 200_000))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class _Queue:
    """Kernels that wait to be compiled, shared out so that few helpers are compiled twice."""

    def __init__(self, kernels: list[Compiled]) -> None:
        self._parts = {each: reach(each) for each in kernels}
        self._waiting = list(kernels)
        self._begun: set[Compiled] = set()
        self._lock = threading.Lock()

    def size(self, kernel: Compiled) -> int:
        """A measure of the work of compiling a kernel from nothing."""
        return _size(self._parts[kernel])

    def turns(self) -> Iterator[Compiled]:
        """One process's kernels: the largest first, but not those that another has begun on."""
        own: set[Compiled] = set()

        def appeal(kernel: Compiled) -> int:
            return self.size(kernel) - 2 * _size(self._parts[kernel] & (self._begun - own))

        while True:
            with self._lock:
                if not self._waiting:
                    return
                self._waiting.remove(best := max(self._waiting, key=appeal))
                own |= self._parts[best]
                self._begun |= own
            yield best

    def clear(self) -> None:
        """Give out no more."""
        with self._lock:
            self._waiting.clear()


def _size(functions: set[Compiled]) -> int:
    return sum(len(each.py_func.__code__.co_code) for each in functions)


class _Build:
    """The compiling of some kernels, by this process and by a worker on each spare core."""

    def __init__(self, kernels: list[Compiled]) -> None:
        self._kernels, self._queue = kernels, _Queue(kernels)
        self._finished: list[Compiled] = []

    def run(self) -> None:
        _progress.report(_TASK, 0.0)
        count = min(_spare_cores(), len(self._kernels) - 1)
        workers = [threading.Thread(target=self._feed_worker, daemon=True) for _ in range(count)]
        for worker in workers:
            worker.start()
        try:
            for each in self._queue.turns():
                each.ready()
                self._finished.append(each)
                self._report()
        finally:
            self._queue.clear()
        for worker in workers:
            while worker.is_alive():
                worker.join(0.25)
                self._report()
        _progress.report(_TASK, 1.0)

    def _report(self) -> None:
        size = self._queue.size
        done = sum(map(size, self._finished)) / sum(map(size, self._kernels))
        _progress.report(_TASK, min(done, 0.99))

    def _feed_worker(self) -> None:
        """Whatever a worker fails to put in the cache, ``prepare`` compiles afterwards."""
        names = {each: name for name, each in KERNELS.items()}
        with (
            contextlib.suppress(OSError),
            subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as build; build.serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                env=child_environment(),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ) as worker,
        ):
            assert worker.stdin is not None
            assert worker.stdout is not None
            turns = self._queue.turns()
            while worker.stdout.readline() and (each := next(turns, None)):
                print(names[each], file=worker.stdin, flush=True)
                self._finished.append(each)


def serve() -> None:
    """A worker's life: say that it is free, then compile the kernel named in reply."""
    while True:
        print("free", flush=True)
        if not (name := sys.stdin.readline().strip()):
            os._exit(0)  # The game is waiting, and freeing the compiler's objects takes a second.
        importlib.import_module(name.partition(":")[0])
        with _rare_collections():
            KERNELS[name].ready()


def _spare_cores() -> int:
    # In a frozen game or an embedding program, sys.executable is not an interpreter.
    if getattr(sys, "frozen", False) or not Path(sys.executable).name.lower().startswith("python"):
        return 0
    return min((os.cpu_count() or 1) - 1, _MOST_WORKERS)
