"""Saving in the background: a quick copy in the game's frame, and all the rest on a thread."""

from __future__ import annotations

import contextlib
import gc
import io
import itertools
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from lurker._errors import warn
from lurker._storage import AnyPath, as_path, write_bytes
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState
from lurker.simulation.saving._archive import pack
from lurker.simulation.saving._values import Encoded, encode
from lurker.simulation.saving._writing import SaveWriter

# The game gives up the GIL for each kernel, and would then wait 5 ms for a thread that kept it. So
# the thread sleeps after every few pieces of its work, each of which is some tens of microseconds.
_PIECES_BETWEEN_NAPS = 3
_NAP = 1e-4  # seconds
_VALUES_IN_A_COPY = 50
_MOST_WAITING = 4  # copies. A game that saves faster than they are written has to wait.

_THREADS: deque[threading.Thread] = deque()


def save_in_background(core: Core, path: AnyPath) -> Future[None]:
    """Copy a world now, and write it after the saves that are under way."""
    file = as_path(path).absolute()
    while _THREADS and (len(_THREADS) >= _MOST_WAITING or not _THREADS[0].is_alive()):
        _THREADS.popleft().join()
    copy, outcome = _copy_of(core), Future[None]()
    outcome.set_running_or_notify_cancel()
    before = _THREADS[-1] if _THREADS else None
    # It is no daemon, so Python waits for it before it exits.
    thread = threading.Thread(
        None, _write, "lurker-save", (copy, file, before, outcome), daemon=False
    )
    thread.start()
    _THREADS.append(thread)
    return outcome


def _copy_of(core: Core) -> _Copy:
    """The collector rests meanwhile, since the copy makes many objects and no garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _Copy(core)
    finally:
        if collecting:
            gc.enable()


def wait_for_background_saves() -> None:
    """So that none replaces a newer file, or is missed by a load."""
    for thread in list(_THREADS):
        if thread is threading.current_thread():  # A callback: the later ones wait for this.
            return
        thread.join()


def _write(copy: _Copy, file: Path, before: threading.Thread | None, outcome: Future[None]) -> None:
    pieces = itertools.count()

    def pause() -> None:
        if next(pieces) % _PIECES_BETWEEN_NAPS == 0:
            time.sleep(_NAP)

    try:
        pause()
        if before:
            before.join()
        write_bytes(file, copy.to_bytes(pause))
    except Exception as error:
        with contextlib.suppress(Warning):  # The game may have made errors of warnings.
            warn(f"A save in the background failed, and any older file is as it was. {error}")
        outcome.set_exception(error)
    else:
        outcome.set_result(None)


class _Copy(SaveWriter):
    """A save that no longer depends on its world.

    Pickle is only the quickest deep copy that Python has. Its bytes never leave this object.
    """

    def __init__(self, core: Core) -> None:
        super().__init__(core, warn)
        self._values: list[Any] = []
        self._places: list[Encoded] = []
        self._names: list[tuple[str, BodyState]] = []
        self._copies: list[bytes] = []
        self._postponed: list[tuple[Encoded, Callable[[], Any], str, BodyState]] = []
        self.write_all()
        self.arrays = {name: np.array(array, order="C") for name, array in self.arrays.items()}
        self._rest = pickle.dumps(self.meta)

    def deferred(self, value: Any, where: str, body: BodyState) -> Any:
        self._values.append(value)
        self._names.append((where, body))
        self._places.append(place := Encoded(None))
        return place

    def postponed(self, make: Callable[[], Any], where: str, body: BodyState) -> Any:
        self._postponed.append((place := Encoded(None), make, where, body))
        return place

    def after_bodies(self) -> None:
        values, self._values = self._values, []
        try:
            for first in range(0, len(values), _VALUES_IN_A_COPY):
                _Copier(stream := io.BytesIO(), self._at_once).dump(
                    values[first : first + _VALUES_IN_A_COPY]
                )
                self._copies.append(stream.getvalue())
        except (ValueError, RecursionError):
            # Something needs an error or a warning, and only the slow way knows its key.
            for value, place, (where, body) in zip(values, self._places, self._names, strict=True):
                place.data = self.value(value, where.format(body))
            self._copies, self._places, self._names = [], [], []

    def to_bytes(self, pause: Callable[[], None]) -> bytes:
        """The content of the save."""
        values = itertools.chain.from_iterable(map(pickle.loads, self._copies))
        for value, place, (where, body) in zip(values, self._places, self._names, strict=True):
            place.data = self.value(value, where.format(body))
            pause()
        for place, make, where, body in self._postponed:
            place.data = self.value(make(), where.format(body))
            pause()
        self.meta = pickle.loads(self._rest)
        return pack(*self.finished(pause), pause)

    def _at_once(self, value: Any) -> Any:
        return encode(value, "", self.id_of, self._core.events.classes, _give_up)


def _give_up(warning: str) -> NoReturn:
    raise ValueError(warning)


class _Copier(pickle.Pickler):
    """Copies Python's plain values and containers as they are, and encodes anything else."""

    def __init__(self, stream: io.BytesIO, encode: Callable[[Any], Any]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._encode = encode
        self.fast = True  # A save keeps no sharing, and looking for it would double the time.

    def reducer_override(self, value: Any) -> Any:
        return NotImplemented if value is Encoded else (Encoded, (self._encode(value),))
