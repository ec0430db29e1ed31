"""The senses of every enemy in one world."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import (
    Bools,
    Floats,
    Floats2,
    Ints,
    Longs,
    Table,
    dtype_of,
    grown,
    table,
    table2,
    unchecked,
)
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd import Agent
from lurker.senses._air import Air
from lurker.senses._bins import bins_for
from lurker.senses._bodies import block_by_bodies
from lurker.senses._gather import EVERYONE, Sources, Turns, gather
from lurker.senses._memory import Knowledge, revise
from lurker.senses._muffling import list_detours, new_detours, take_shorter
from lurker.senses._settle import Answers, settle
from lurker.senses._sight import view_of
from lurker.senses._tables import (
    MEMORY_RECORDS,
    NOBODY,
    MemoryRecord,
    Noise,
    Notice,
    Presence,
    Probe,
    Probes,
    Question,
    Scene,
    SenseParameters,
    Source,
    Turn,
    Watcher,
)

if TYPE_CHECKING:
    from lurker.senses._noticing import Noticing

KERNELS = (gather, settle, revise, view_of)

_NO_NOISES = table(Noise, 0)
_NO_RAYS = np.zeros(0, np.bool_)


def _slots(members: Iterable[int]) -> Ints:
    return np.array(sorted(members), np.int32)


def _probes(rows: int) -> Probes:
    return Probes(
        table(Probe, rows), np.zeros((rows, 3)), np.zeros((rows, 3)), np.zeros(rows, "u1")
    )


FLOWN = -2
"""The air of a listener that flies. ``Senses.flown`` measures from its slot to each sound."""


class Senses:
    """Runs sight, hearing and memory for all enemies at once."""

    def __init__(
        self, collision: CollisionWorld, agents: Table[Agent], tick_seconds: float, flat: bool
    ) -> None:
        self._collision = collision
        self._tick_seconds = tick_seconds
        self._flat = flat
        self.scene = Scene(
            agents,
            table(Presence, 0),
            table(SenseParameters, 0),
            table(Watcher, 0),
            table2(MemoryRecord, 0, MEMORY_RECORDS),
            np.zeros(0, np.int64),
        )
        self.watchers: dict[str, NDArray[Any]] = {}  # the tables by field, which is quicker to read
        self.records: dict[str, NDArray[Any]] = {}
        self.presences: dict[str, NDArray[Any]] = {}
        self.airs: dict[int, Air] = {}
        self.flown: Callable[[Ints, Floats2, Floats], Floats] | None = None
        self.noises: list[tuple[float, float, float, float, int]] = []
        self.bodies_block = False
        self.noticing: Noticing | None = None
        self._present = np.zeros(0, np.bool_)
        self._probes, self._detours = _probes(64), new_detours(64)
        self._turns = Turns(table(Turn, 0), np.zeros(0, np.int32))
        self.updated = self._turns.slots  # whose memories the last tick may have changed
        self._notices = table(Notice, 0)
        self._lost = np.zeros(0, np.int32)
        self._stale = True

    def reserve(self, agents: Table[Agent], wake_at: Longs) -> None:
        """Grow to match the crowd's table."""
        rows, old = len(agents), self.scene
        self.scene = Scene(
            agents,
            grown(old.presences, rows),
            grown(old.parameters, rows),
            grown(old.watchers, rows),
            grown(old.records, rows),
            wake_at,
        )
        self._present = grown(self._present, rows)
        if self.noticing:
            self.noticing.reserve(rows)
        self._turns = Turns(table(Turn, rows), np.zeros(rows, np.int32))
        self._lost = np.zeros(rows, np.int32)
        self.watchers, self.records, self.presences = (
            {name: rows[name] for name in rows.dtype.names}
            for rows in (self.scene.watchers, self.scene.records, self.scene.presences)
        )

    def reconsider(self) -> None:
        """Note that who makes noise, or who hunts whom, has changed."""
        self._stale = True

    def show(self, slot: int) -> None:
        """Let a body be sensed."""
        self._present[slot] = True
        self._stale = True

    def hide(self, slot: int, tick: int) -> list[int]:
        """Take a body out of every mind, and return those that had it in sight."""
        self._present[slot] = False
        self._stale = True
        self.noises = [(*n[:4], NOBODY) if n[4] == slot else n for n in self.noises]
        presences = self.scene.presences
        presences["noise"][slot] = presences["speed"][slot] = 0.0
        if not presences["known"][slot]:
            return []
        presences["known"][slot] = False
        return self.forget(self.listeners(), slot, tick)

    def equip(self, slot: int, params: Table[SenseParameters], team: int) -> None:
        """Give an enemy the senses in a table of one row, and a team."""
        self.scene.parameters[slot : slot + 1] = params
        self.watchers["pace"][slot] = math.gcd(params["scan_ticks"][0], params["listen_ticks"][0])
        self.scene.presences["team"][slot] = team
        self._stale = True

    def wake(self, slot: int, phase: int) -> None:
        """Start an enemy's senses."""
        self.watchers["active"][slot] = True
        self.watchers["focus"][slot] = NOBODY
        self.watchers["phase"][slot] = phase
        self._stale = True

    def switch_off(self, slot: int) -> None:
        """Stop an enemy's senses and empty its memory."""
        self.scene.watchers[slot] = 0
        self.scene.records[slot] = 0
        self.watchers["focus"][slot] = NOBODY
        self._stale = True

    def clear(self, slot: int) -> None:
        """Leave nothing in a slot that has been given up."""
        for rows in (self.scene.watchers, self.scene.records, self.scene.presences):
            rows[slot] = 0

    def listeners(self) -> Ints:
        """The slots of the enemies whose senses are running."""
        self._refresh()
        return self._listeners

    def bodies(self) -> Ints:
        """The slots of the living, enemies and targets alike."""
        self._refresh()
        return self._bodies

    def hunted_by(self, hunts: int) -> Ints:
        """The slots of the living in these teams."""
        self._refresh()
        return self.of_teams(self._sources.quarry.members, hunts)

    def tell(
        self, slots: Ints, who: int, place: Inner, source: Source, tick: int, strength: float = 1.0
    ) -> None:
        """Let enemies know where somebody is."""
        news = Knowledge(who, Vec3(*place), int(source), strength, tick)
        unchecked(revise)(self.scene, slots, news, self._lost)

    def forget(self, slots: Ints, who: int, tick: int) -> list[int]:
        """Have enemies drop what they know of somebody. Returns those that had it in sight."""
        nothing = Knowledge(who, Vec3(0.0, 0.0, 0.0), int(Source.NONE), 0.0, tick)
        count = unchecked(revise)(self.scene, slots, nothing, self._lost)
        lost: list[int] = self._lost[:count].tolist()
        return lost

    def tick(self, tick: int, repeats: Container[int] = ()) -> list[Any]:
        """Scan and listen. Returns the notices, as tuples.

        ``repeats`` are the places in `noises` of those that are heard but not put in memory.
        """
        self._refresh()
        sources = self._sources
        if self.noises:
            made = [(*noise, number in repeats) for number, noise in enumerate(self.noises)]
            noises: Any = np.array(made, dtype_of(Noise))
            sources, self.noises = Sources(sources.quarry, noises), []
        turns, clear = self._ask(self._listeners, sources, tick)
        if len(self._notices) < (most := 2 * len(clear) + MEMORY_RECORDS * turns):
            self._notices = table(Notice, 2 * most)
        rows, self.updated = self._turns.rows[:turns], self._turns.slots[:turns]
        if self.noticing:
            self.noticing.tick(
                self.scene, rows, self._probes.rows, clear, (tick, self._tick_seconds)
            )
        answers = Answers(self._probes.rows, clear, self._notices, tick)
        count = unchecked(settle)(self.scene, rows, answers, self._walkers, self._tick_seconds)
        return self._notices[:count].tolist() if count else []

    def would_see(self, slot: int, who: int) -> bool:
        """Whether a scan made now would find a body."""
        probes, clear = self._try(_slots([slot]), who)
        found = bool((clear & (probes["question"] == Question.SIGHT)).any())
        if found and self.noticing:
            return bool(self.noticing.look(self.scene, slot, who, 0)["visible"])
        return found

    def would_hear(self, who: int) -> list[int]:
        """The enemies that a body's footsteps reach now."""
        probes, _ = self._try(self.listeners(), who)
        heard = (probes["question"] == Question.FOOTSTEPS) & (probes["way"] <= probes["radius"])
        slots: list[int] = probes["slot"][heard].tolist()
        return slots

    def _try(self, slots: Ints, who: int) -> tuple[Table[Probe], Bools]:
        self._refresh()
        _, clear = self._ask(slots, Sources(bins_for(_slots([who])), _NO_NOISES), EVERYONE)
        return self._probes.rows[: len(clear)], clear

    def _ask(self, slots: Ints, sources: Sources, tick: int) -> tuple[int, Bools]:
        """Gather probes and answer them. Returns the number of turns, and which rays were clear."""
        turns, count, sounds = unchecked(gather)(
            self.scene, slots, sources, tick, self._turns, self._probes
        )
        if count > len(self._probes.rows):
            self._probes, self._detours = _probes(2 * count), new_detours(2 * count)
            return self._ask(slots, sources, tick)
        if not count:
            return turns, _NO_RAYS
        _, starts, ends, masks = self._probes
        clear = self._collision.clear(starts[:count], ends[:count], masks[:count])
        if self.bodies_block:
            block_by_bodies(self.scene, bins_for(self._listeners), self._probes, clear, self._flat)
        if sounds:
            self._carry(clear)
        return turns, clear

    def _carry(self, clear: Bools) -> None:
        """Find how far each sound with a wall in its way has to go."""
        rows, (starts, ends, limits, listed) = self._probes.rows, self._detours
        for number, air in self.airs.items():
            if count := unchecked(list_detours)(self.scene, rows, clear, number, self._detours):
                lengths = air.lengths(starts[:count], ends[:count], limits[:count])
                unchecked(take_shorter)(self.scene, rows, listed, lengths)
        if self.flown and (
            count := unchecked(list_detours)(self.scene, rows, clear, FLOWN, self._detours)
        ):
            lengths = self.flown(rows["slot"][listed[:count]], ends[:count], limits[:count])
            unchecked(take_shorter)(self.scene, rows, listed, lengths)

    def _refresh(self) -> None:
        if not self._stale:
            return
        self._stale = False
        presences = self.scene.presences
        self._bodies: Ints = np.flatnonzero(self._present).astype(np.int32)
        self._listeners: Ints = self._bodies[self.scene.watchers["active"][self._bodies]]
        self._walkers: Ints = self._bodies[presences["growth"][self._bodies] > 0.0]
        hunted = np.bitwise_or.reduce(self.scene.parameters["hunts"][self._listeners])
        self._sources = Sources(bins_for(self.of_teams(self._bodies, int(hunted))), _NO_NOISES)

    def of_teams(self, slots: Ints, teams: int) -> Ints:
        """Those of some slots whose teams are among these bits."""
        chosen: Ints = slots[(teams >> self.presences["team"][slots].astype(np.int64)) & 1 == 1]
        return chosen
