"""Recording a world as it is played."""

from __future__ import annotations

import atexit
import json
import reprlib
from collections.abc import Callable, Iterable
from pathlib import Path
from time import monotonic
from typing import Any

from lurker._errors import BadFileError, BadValueError, LurkerError, warn
from lurker._jit import prepare
from lurker._storage import AnyPath
from lurker.debug._recording import _checksums, _file, _notes
from lurker.debug._recording._shadows import Shadows
from lurker.debug._recording._tracing import RESTATED, THE_WORLD, Tracer
from lurker.debug._recording._values import Encoder, settled
from lurker.debug._shapes import Shape
from lurker.levels._level import level_to_data
from lurker.senses._tables import Source
from lurker.simulation.api._body import Body
from lurker.simulation.api._handle import SETTER, core_of
from lurker.simulation.api._world import World
from lurker.simulation.core import _sampling
from lurker.simulation.saving._writing import capture
from lurker.simulation.systems.movement._system import PATH_STEP

_CHUNK = 0.5  # seconds of the world's time: the most that a killed process loses
_LONGEST_WAIT = 0.6  # real seconds, so that a viewer keeps up with a slow or paused game too
_FINGERPRINT_EVERY = 10.0
_MOST_FINGERPRINTED = 16  # bodies. With more, one taken in the middle of play would be felt.
_POSING = ("=position", "=facing", "slide")
_NOTED = (Body, World)
_UNWRITABLE = (ArithmeticError, LookupError, RecursionError, TypeError, ValueError)


def record(world: World, path: AnyPath) -> Recorder:
    """Record a world from now on, for ``lurker view`` and ``lurker replay``.

    ``lurker.debug.record(world, "game.rec")`` is all that it takes: the file is finished when
    Python exits, and can be read even after a crash. To stop sooner, use ``with`` or ``close()``.
    """
    if not isinstance(world, World):
        raise BadValueError(f"world must be a World, not {reprlib.repr(world)}.")
    schedule = core_of(world).schedule
    schedule.need_between_steps("record")
    if isinstance(schedule.witness, _Session):
        raise BadValueError(
            f"This world is already being recorded, to {schedule.witness.path}. Close that first."
        )
    return Recorder(_Session(world, path))


def note(body: Body | World, text: str, shapes: Iterable[Shape] | Shape = ()) -> None:
    """Put a note of the game's own on a recording's timeline, and on its map beside a body.

    While the world is not being recorded this returns at once, and ``shapes`` may be a generator
    that is never run. A note changes nothing in the game, so a brain may make one.

    Args:
        body: The enemy or target that it is about, or else the world.
        text: Shown as it is, up to 1,000 characters.
        shapes: Drawn with it: for two seconds, or until that body's next note.
    """
    if not isinstance(body, _NOTED):
        raise BadValueError(f"A note is about a body or a World, not {reprlib.repr(body)}.")
    if type(session := core_of(body).schedule.witness) is _Session:
        session.note(body, text, shapes)


class Recorder:
    """A recording under way, made by `record`. It is also a context manager."""

    def __init__(self, session: _Session) -> None:
        self._session = session

    def __repr__(self) -> str:
        return f"<Recorder {'that wrote' if self.closed else 'writing'} {self.path}>"

    @property
    def path(self) -> Path:
        """The file."""
        return self._session.path

    @property
    def closed(self) -> bool:
        """Whether it has ended. A full disk also ends it, with a warning."""
        return self._session.closed

    def close(self) -> None:
        """Finish the file. The world carries on. Closing twice does nothing."""
        self._session.close()

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Session:
    """What a world tells of its steps and inputs. No trouble of its own ever stops the game.

    Attributes:
        busy: A step or an input is under way, so further calls are its own doing.
    """

    def __init__(self, world: World, path: AnyPath) -> None:
        prepare(*_sampling.KERNELS)
        self._world, self._writer = world, _file.Writer(path)
        self._core, self.path = core_of(world), self._writer.path
        self.busy = self.closed = self._closing = False
        self._replayable = True
        self._entries: list[Any] = []
        self._checks, self._checksums = bytearray(), _checksums.Checksums(world)
        self._encoder = Encoder(world, self._entries)
        self._tracer = Tracer(world)
        self._written_at = self._fingerprinted_at = self._core.clock.tick
        try:
            self._writer.append(self._opening())
            self._tracer.sample(thorough=True)
            self._writer.append(self._chunk())
        except (OSError, UnicodeError) as error:
            self._writer.close()
            self._tracer.close()
            raise BadFileError(f"{self.path}: cannot be written ({_file.reason(error)}).") from None
        self._core.schedule.witness = self
        atexit.register(self.close)

    def call(
        self, owner: Any, name: str, function: Callable[..., Any], args: Any, kwargs: Any
    ) -> Any:
        """Make a call of the game's, and journal it unless it is refused."""
        args, kwargs = tuple(map(settled, args)), kwargs and settled(kwargs)
        entry: Any = None
        if self._replayable:
            self._journal(self._shadows.note, (owner, *args))
            try:
                encode = self._encoder.argument
                id = THE_WORLD if owner is self._world else encode(owner)["$handle"]
                entry = [name, id, *map(encode, args), {k: encode(v) for k, v in kwargs.items()}]
            except _UNWRITABLE as error:
                entry = error  # The call will most likely refuse the same argument, and better.
        self.busy = True
        try:
            result = function(owner, *args, **kwargs)
        finally:
            self.busy = False
        if isinstance(entry, Exception):
            self._give_up(f"An argument of {name} cannot be written ({entry}).")
        elif self._replayable:
            self._entries.append(_file.sealed(entry))
        for thing in _concerned(owner, name, args):
            self._tracer.touch(thing)
        if self._closing:
            self.close()
        return result

    def begin(self, seconds: float) -> None:
        """A step is about to run."""
        if self._replayable:
            self._journal(self._shadows.note_all)
        if self._replayable:
            self._entries.append(seconds)
        self._tracer.hear()
        self.busy = True

    def ticked(self) -> None:
        """A tick has run."""
        if self.closed:
            return
        clock = self._core.clock
        if self._replayable:
            self._checks += self._checksums.take()
        self._tracer.sample()
        if clock.tick - self._written_at >= _CHUNK * clock.rate:
            self._write(self._chunk())

    def end(self, whole: bool) -> None:
        """The step is over. It is not whole if something like Ctrl+C broke into it."""
        self.busy = False
        if not whole:
            self._give_up(None)
        if self._replayable:
            self._journal(self._shadows.accept)
        due = (
            self._core.clock.tick - self._fingerprinted_at
            >= _FINGERPRINT_EVERY * self._core.clock.rate
        )
        if due and self._replayable and len(self._core.roster.bodies) <= _MOST_FINGERPRINTED:
            self._journal(self._fingerprint)
        if self._closing:
            self.close()
        elif monotonic() >= self._due:
            self.flush()

    def note(self, about: Body | World, text: object, shapes: Iterable[Shape] | Shape) -> None:
        """Take a note of the game's."""
        fields = _notes.as_fields(self._core, text, shapes)
        self._tracer.add_note(about if isinstance(about, Body) else None, fields)

    def remark(self, text: str) -> None:
        """Take a note of Lurker's own."""
        self.note(self._world, text, ())

    def lose_track(self, why: str) -> None:
        """Stop the journal. The game asked for this, so there is no warning."""
        self._give_up(why, quietly=True)

    def flush(self) -> None:
        """Write the ticks that are waiting."""
        if not self.closed and self._tracer.sampled_at > self._written_at:
            self._write(self._chunk())

    def close(self) -> None:
        """Finish the file. Asked by a brain, that waits for the end of the step."""
        self._closing = True
        if self.busy or self.closed:
            return
        if self._replayable:
            self._journal(self._shadows.note_all)
        if self._replayable:
            self._journal(self._fingerprint)
        self._tracer.sample(thorough=True)
        self._write([*self._chunk(), (_file.END, {})])
        self._release()

    def _opening(self) -> list[tuple[bytes, object]]:
        world = self._world
        header = {
            **_checksums.build(),
            "tick_rate": self._core.clock.rate,
            "restated": RESTATED,
            "sources": [source.name.lower() for source in Source],
            "path_step": PATH_STEP,
        }
        meta, arrays = level_to_data(world.level)
        records = [(_file.HEADER, header), (_file.LEVEL, _packed(meta, arrays))]
        try:
            meta, arrays = capture(self._core)
            self._shadows = Shadows(world, self._encoder, self._entries)
        except BadValueError as error:
            self._give_up(str(error))
            return records
        del meta["level"]
        arrays = {name: each for name, each in arrays.items() if not name.startswith("level/")}
        return [*records, (_file.SNAPSHOT, _packed(meta, arrays))]

    def _chunk(self) -> list[tuple[bytes, object]]:
        """The index goes last: a chunk counts only if that is there."""
        inputs = {"entries": self._entries.copy(), "checks": bytes(self._checks)}
        self._entries.clear()
        self._checks.clear()
        self._written_at, self._due = self._core.clock.tick, monotonic() + _LONGEST_WAIT
        trace, index = self._tracer.chunk()
        return [(_file.INPUTS, inputs), (_file.TRACE, trace), (_file.INDEX, index)]

    def _fingerprint(self) -> None:
        self._fingerprinted_at = self._core.clock.tick
        self._entries.append(["$fingerprint", self._world.fingerprint()])

    def _journal(self, work: Callable[..., None], *args: object) -> None:
        try:
            work(*args)
        except LurkerError as error:
            self._give_up(str(error))
        except RecursionError:
            self._give_up("A blackboard holds itself.")

    def _give_up(self, why: str | None, quietly: bool = False) -> None:
        """Carry on with the trace alone."""
        if self._replayable:
            self._replayable = False
            self._entries.append(["$stop", _file.sealed(why or "A step was interrupted.")])
            if why and not quietly:
                time = self._world.time
                warn(f"{self.path} can be viewed, but not replayed past {time:.2f} s. {why}")

    def _write(self, records: list[tuple[bytes, object]]) -> None:
        try:
            self._writer.append(records)
        except (OSError, UnicodeError) as error:
            self._release()
            warn(f"{self.path}: cannot be written ({_file.reason(error)}), so recording stops.")

    def _release(self) -> None:
        if not self.closed:
            self.closed, self._replayable, self._core.schedule.witness = True, False, None
            self._writer.close()
            self._tracer.close()
            atexit.unregister(self.close)


def _concerned(owner: object, name: str, args: Any) -> list[object]:
    """The things whose facts a call may have changed, besides those that its events name."""
    if name == "_take_profiles":
        return [enemy for enemy, _ in args[0]]
    if isinstance(owner, World):
        return [owner] if name == "set_cells" or name.startswith(SETTER) else []
    return [] if isinstance(owner, Body) and name in _POSING else [owner]


def _packed(meta: dict[str, Any], arrays: dict[str, Any]) -> object:
    return {"meta": json.dumps(meta), "arrays": _file.pack_arrays(arrays)}
