"""Simulating a recorded game again, and checking that it goes the same way."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lurker._checks import number
from lurker._errors import BadFileError, BrainError, LurkerError
from lurker._storage import AnyPath
from lurker.brains import Node
from lurker.debug._recording import _checksums, _file, _shadows
from lurker.debug._recording._checksums import TICK
from lurker.debug._recording._tracing import THE_WORLD
from lurker.debug._recording._values import Decoder
from lurker.simulation.api._events import Spawned
from lurker.simulation.api._handle import SETTER, core_of, recorded_call
from lurker.simulation.api._world import World, world_from_data
from lurker.simulation.core._brain_table import BrainTable, MissingBrainError
from lurker.simulation.core._stored import under


@dataclass(frozen=True, slots=True, kw_only=True)
class Replay:
    """How a replay went. It prints as a sentence or two.

    Attributes:
        world: The world where the replay stopped. It can be inspected, saved or played on.
        ticks: How many ticks were run.
        fingerprints: How many fingerprints of all state were found to match.
        first_difference: The first tick after which the world was not as recorded, or None.
            Ticks count from 1 at the start of the world's time.
        note: What differed, or why the replay ended before the game did. Otherwise empty.
    """

    world: World
    ticks: int
    fingerprints: int
    first_difference: int | None
    note: str

    @property
    def matched(self) -> bool:
        """Whether all that was replayed went as recorded."""
        return self.first_difference is None

    def __str__(self) -> str:
        if (tick := self.first_difference) is not None:
            seconds = tick / core_of(self.world).clock.rate
            return f"The replay first differs at tick {tick} ({seconds:.3f} s): {self.note}"
        return (
            f"The replay matches up to {self.world.time:.2f} s. Checked: ticks {self.ticks}, "
            f"fingerprints {self.fingerprints}. {self.note}"
        ).strip()


def replay(
    path: AnyPath,
    *,
    brains: Mapping[str, Node] | None = None,
    until: float | None = None,
    force: bool = False,
) -> Replay:
    """Simulate a recording again from its snapshot and inputs, and stop at the first difference.

    Args:
        path: The recording.
        brains: The game's own brains, as for ``World.load``. A file holds no code.
        until: Stop at this time on the world's clock.
        force: Try even if another version of Lurker, or another platform, made the recording.
    """
    BrainTable(brains)  # A bad argument is not the file's fault, so it is refused first.
    until = math.inf if until is None else number(until, "until", least=0)
    file = _file.Reader(path)
    with file.guarded():
        if not force:
            _check_build(file)
        world = _snapshot(file, brains)
        player = _Player(world, file, until)
    return player.play()


def _check_build(file: _file.Reader) -> None:
    here, header = _checksums.build(), file.read(_file.HEADER)
    if any(header[key] != value for key, value in here.items()):
        raise BadFileError(
            f"{file.path}: it was recorded by Lurker {header['lurker']} on {header['platform']}, "
            f"and this is Lurker {here['lurker']} on {here['platform']}. A game only goes the same "
            "way on the same version and platform. It can still be viewed, with lurker view. "
            "To replay it all the same, add --force (in Python, force=True)."
        )


def _snapshot(file: _file.Reader, brains: Mapping[str, Node] | None) -> World:
    if not file.count(_file.SNAPSHOT):
        _, why = file.read(_file.INPUTS)["entries"][0]
        raise BadFileError(f"{file.path}: it can be viewed, but not replayed. {why}")
    level, state = file.read(_file.LEVEL), file.read(_file.SNAPSHOT)
    meta = json.loads(state["meta"]) | {"level": json.loads(level["meta"])}
    arrays = under("level", _file.unpack_arrays(level["arrays"]))
    return world_from_data(meta, arrays | _file.unpack_arrays(state["arrays"]), brains, 1)


class _Stop(Exception):
    """Ends a replay, from between two ticks if need be."""

    def __init__(self, note: str = "", differs: bool = False) -> None:
        self.note, self.differs = note, differs


class _Player:
    """Feeds a world its inputs. To the world it is a recorder, and so hears of every tick."""

    busy = True

    def __init__(self, world: World, file: _file.Reader, until: float) -> None:
        self._world, self._file, self._decoder = world, file, Decoder(world)
        self._clock, self._schedule = core_of(world).clock, core_of(world).schedule
        self._chunks = range(file.count(_file.INDEX))
        self._checks = b"".join(file.read(_file.INPUTS, each)["checks"] for each in self._chunks)
        self._first = self._agreed = self._clock.tick
        self._until = until * self._clock.rate - 1e-6
        self._fingerprints, self._checksums = 0, _checksums.Checksums(world)

    def play(self) -> Replay:
        world, stop = self._world, _Stop()
        self._schedule.witness = self
        try:
            for entry in self._entries():
                if isinstance(entry, float):
                    self._step(entry)
                else:
                    with self._file.guarded():
                        self._take(entry)
            if not self._file.count(_file.END):
                raise _Stop(_UNFINISHED)
        except _Stop as reason:
            stop = reason
        finally:
            self._schedule.witness = None
        return Replay(
            world=world,
            ticks=self._clock.tick - self._first,
            fingerprints=self._fingerprints,
            first_difference=self._clock.tick if stop.differs else None,
            note=stop.note,
        )

    def call(
        self, owner: Any, name: str, function: Callable[..., Any], args: Any, kwargs: Any
    ) -> Any:
        """A replay journals nothing."""
        return function(owner, *args, **kwargs)

    def begin(self, seconds: float) -> None:
        if self._clock.tick >= self._until:
            raise _Stop

    def ticked(self) -> None:
        at = (self._clock.tick - self._first - 1) * TICK.size
        recorded = self._checks[at : at + TICK.size]
        if len(recorded) < TICK.size:
            raise _Stop("The game was broken into in this tick, and the recording stops there.")
        if recorded != (found := self._checksums.take()):
            pairs = zip(_checksums.PARTS, TICK.unpack(recorded), TICK.unpack(found), strict=True)
            parts = ", ".join(part for part, theirs, ours in pairs if theirs != ours)
            failures = "".join(f" {each}" for each in self._schedule.failures)
            raise _Stop(f"in {parts}.{failures}", differs=True)
        if at + TICK.size == len(self._checks) and not self._file.count(_file.END):
            raise _Stop(_UNFINISHED)
        self.begin(0.0)

    def end(self, whole: bool) -> None:
        """Nothing is left to do after a step."""

    def remark(self, text: str) -> None:
        """A replay has no timeline."""

    def lose_track(self, why: str) -> None:
        """Its checks will tell."""

    def flush(self) -> None:
        """A replay writes nothing."""

    def _entries(self) -> Iterator[Any]:
        for each in self._chunks:
            with self._file.guarded():
                entries = list(self._file.read(_file.INPUTS, each)["entries"])
            yield from entries

    def _step(self, seconds: float) -> None:
        try:
            events = self._world.run(seconds)
        except BrainError:
            return  # The game met it too, or else the tick's check would have failed.
        self._decoder.meet(*(each.enemy for each in events if isinstance(each, Spawned)))

    def _take(self, entry: list[Any]) -> None:
        match entry:
            case ["$profile", text]:
                self._decoder.add_profile(text)
            case ["$gone", text]:
                self._decoder.add_gone(text)
            case ["$fingerprint", recorded]:
                self._compare(recorded)
            case ["$stop", why]:
                raise _Stop(f"The rest can only be viewed. {why}")
            case [str(name), int(id), *args, dict(kwargs)] if not name.startswith("$"):
                self._call(name, id, args, kwargs)
            case _:
                _shadows.apply(self._world, self._decoder, entry)

    def _compare(self, recorded: str) -> None:
        if self._world.fingerprint() != recorded:
            raise _Stop(
                "in the fingerprint alone. Something that has not yet had any effect, such as "
                f"a shared blackboard or a timer, went another way after tick {self._agreed}.",
                differs=True,
            )
        self._agreed = self._clock.tick
        self._fingerprints += 1

    def _call(self, name: str, id: int, args: list[Any], kwargs: dict[str, Any]) -> None:
        decode = self._decoder.argument
        owner = self._world if id == THE_WORLD else self._decoder.handle(id)
        given, named = decode(args), {key: decode(value) for key, value in kwargs.items()}
        if (function := recorded_call(type(owner), name)) is None:
            raise ValueError(f"there is no such input as {name!r}")
        try:
            self._decoder.meet(function(owner, *given, **named))
        except MissingBrainError:
            raise
        except LurkerError as error:
            call = name.removeprefix(SETTER)
            raise _Stop(f"the game's {call} on {owner!r} now fails. {error}", True) from error


_UNFINISHED = "The recording stops there: it was not closed, as after a crash."
