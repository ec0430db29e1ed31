"""Where runs are played: local processes, a Dask cluster, or any executor."""

from __future__ import annotations

import contextlib
import itertools
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future
from multiprocessing.connection import wait
from typing import Any

from lurker import _progress
from lurker._errors import BadValueError, LurkerError, missing_extra, warn
from lurker.playtest._jobs import Job
from lurker.playtest._run import Run

Task = tuple[Job, tuple[int, ...]]

_AHEAD = 512  # tasks handed over at a time
_WINDOWS_MOST = 61
_CONNECT_SECONDS = 10


def cores() -> int:
    """How many cores this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextlib.contextmanager
def local_processes(workers: int, jobs: Iterable[Job]) -> Iterator[Executor]:
    """A process pool. It spawns, since forking a process that has threads is not safe."""
    for job in jobs:
        try:
            pickle.dumps((job.bot, job.brains))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise BadValueError(
                f"The bot or the brains cannot be sent to other processes ({error}). Define them "
                'at the top of a module and give their "module:name", or pass workers=1.'
            ) from None
    spawning = multiprocessing.get_context("spawn")
    pool = futures.ProcessPoolExecutor(min(workers, _WINDOWS_MOST), spawning, _start_worker)
    try:
        yield pool
    except futures.BrokenExecutor as error:
        raise LurkerError(
            "A worker process stopped. In a script, call sweep() only under "
            '`if __name__ == "__main__":`. In a notebook, give a bot as "module:name".'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl+C is for the parent to handle, and a parent that is killed must leave no workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _progress.on_progress(lambda task, done: None)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=(parent.sentinel,), daemon=True).start()


def _end_with(sentinel: int) -> None:
    wait([sentinel])
    os._exit(1)


@contextlib.contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """An executor on a Dask cluster, which itself replays a lost worker's runs."""
    try:
        import distributed
    except ImportError:
        raise missing_extra("--scheduler", "distributed", "dask") from None
    connect: Callable[..., Any] = distributed.Client
    try:
        client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LurkerError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from None
    with client:
        if not client.nthreads():
            warn(f"The cluster has no workers yet. Start some with: dask worker {address}")
        yield client.get_executor(pure=False)


def carry_out(
    tasks: Iterable[Task], executor: Executor | None, keep: Callable[[Job, list[Run]], None]
) -> None:
    """Hand each task's runs to ``keep`` as they finish. With no executor, play them here."""
    waiting = iter(tasks)
    if executor is None:
        for job, seeds in waiting:
            keep(job, job(seeds))
        return
    flying: dict[Future[list[Run]], Job] = {}
    try:
        while True:
            for job, seeds in itertools.islice(waiting, _AHEAD - len(flying)):
                flying[executor.submit(job, seeds)] = job
            if not flying:
                return
            # Windows lets Ctrl+C through only between waits.
            for future in futures.wait(flying, 0.5, futures.FIRST_COMPLETED).done:
                keep(flying.pop(future), future.result())
    except futures.CancelledError:
        raise LurkerError("The executor dropped a run: it has shut down, or was lost.") from None
    finally:
        for future, job in flying.items():
            if not future.cancel() and future.done() and not future.exception():
                keep(job, future.result())
