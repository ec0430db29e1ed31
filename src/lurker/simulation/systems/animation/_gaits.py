"""Whether each enemy stands, walks or runs: its speed, with hysteresis and debouncing."""

from __future__ import annotations

import numpy as np

from lurker._jit import Floats, Ints, Record, Table, grown, table
from lurker.navigation.crowd import Agent
from lurker.simulation.core._clock import LONGEST_FRAME
from lurker.simulation.core._entities import EnemyState

IDLE, WALK, RUN = range(3)

# Shares of its walking speed, which counts as no more than a person's and no less than a crawl.
_SETS_OFF, _STOPS, _IN_EARNEST = 0.4, 0.15, 0.8
_PERSON, _CRAWL = 1.5, 0.05  # metres a second
# Shares of the way from its walking speed to its running speed.
_BREAKS_INTO_A_RUN, _DROPS_TO_A_WALK = 0.6, 0.3
_SHORTEST_SPELL = 0.25  # seconds
# The seconds for which a change must be called for. Braking from a run is too brief to be a walk.
_TO_START, _TO_STOP, _TO_CHANGE_PACE = 0.15, 0.12, 0.3


class _Gait(Record):
    id: int  # of the enemy that the row describes, or 0
    gait: int
    spell: float  # seconds since it changed
    doubt: float  # seconds for which its speed has called for another
    walk_speed: float
    run_speed: float


class Gaits:
    """A row for each slot. It follows the world only in the ticks in which somebody asks."""

    def __init__(self) -> None:
        self._rows = table(_Gait, 0)
        self._time = -np.inf

    def configure(self, enemy: EnemyState) -> None:
        """Take an enemy's speeds from its profile."""
        if enemy.slot >= len(self._rows):
            self._rows = grown(self._rows, 2 * enemy.slot + 16)
        row, movement = self._rows[enemy.slot : enemy.slot + 1], enemy.profile.movement
        row["walk_speed"], row["run_speed"] = movement.walk_speed, movement.run_speed

    def of(self, slots: Ints | int) -> Ints:
        """The gaits as of the last `update`."""
        gaits: Ints = self._rows["gait"][slots]
        return gaits

    def update(
        self, poses: Table[Agent], slots: Ints, ids: Ints, ordered: Floats, busy: Ints, time: float
    ) -> None:
        """Catch up with a tick.

        ``ordered`` is each one's speed by its order. ``busy`` are the slots of those that do
        something else, such as attack, and that start afresh afterwards.
        """
        rows, seconds, self._time = self._rows, time - self._time, time
        gait, walk, run = (rows[name][slots] for name in ("gait", "walk_speed", "run_speed"))
        wanted = np.hypot(poses["want_x"][slots], poses["want_y"][slots])
        # One that is shoved or carried does not walk, and nor does one that gets nowhere.
        speed = np.minimum(np.hypot(poses["vx"][slots], poses["vy"][slots]), wanted)
        ease = np.clip(np.minimum(walk, np.where(ordered > 0, ordered, walk)), _CRAWL, _PERSON)
        fresh = (rows["id"][slots] != ids) | (seconds > 2 * LONGEST_FRAME)
        standing = fresh | (gait == IDLE)

        moves = speed > ease * np.where(standing, _SETS_OFF, _STOPS)
        # From a standstill it goes by the speed that it is making for, and so skips the walk.
        pace = np.where(standing, wanted, speed)
        share = np.where(~standing & (gait == RUN), _DROPS_TO_A_WALK, _BREAKS_INTO_A_RUN)
        called_for = moves * np.where(
            (run > walk) & (pace > walk + share * (run - walk)), RUN, WALK
        )

        seconds = min(seconds, LONGEST_FRAME)
        doubt = rows["doubt"][slots]
        doubt = np.where(called_for != gait, doubt + seconds, np.maximum(doubt - seconds, 0.0))
        spell = rows["spell"][slots] + seconds
        needed = np.where(moves, _TO_CHANGE_PACE, _TO_STOP)
        needed[standing] = np.where(speed > _IN_EARNEST * ease, 0.0, _TO_START)[standing]
        changes = fresh | ((called_for != gait) & (doubt >= needed) & (spell >= _SHORTEST_SPELL))
        rows["gait"][slots] = np.where(changes, called_for, gait)
        rows["doubt"][slots] = np.where(changes, 0.0, doubt)
        # What it was doing when first seen has been going on for long enough.
        rows["spell"][slots] = np.where(fresh, _SHORTEST_SPELL, np.where(changes, 0.0, spell))
        rows["id"][slots] = ids
        rows["id"][busy] = 0
