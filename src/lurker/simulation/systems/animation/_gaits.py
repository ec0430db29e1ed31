"""Whether each enemy stands, walks or runs: its speed, with hysteresis and debouncing."""

from __future__ import annotations

import numpy as np

from lurker._jit import Bools, Floats, Ints, Record, grown, table
from lurker.navigation.crowd import Status
from lurker.navigation.crowd._state import Bodies
from lurker.simulation.core._clock import LONGEST_FRAME
from lurker.simulation.core._entities import EnemyState

IDLE, WALK, RUN = range(3)

# Shares of its walking speed, which counts as no more than a person's and no less than a crawl.
_SETS_OFF, _STOPS, _IN_EARNEST = 0.4, 0.15, 0.8
_PERSON, _CRAWL = 1.5, 0.05  # metres a second
# Shares of the way from its walking speed to its running speed.
_BREAKS_INTO_A_RUN, _DROPS_TO_A_WALK = 0.6, 0.3
_SHORTEST_SPELL = 0.25  # seconds
_SHORTEST_AFTERWARDS = 0.15  # for the first gait after something else, which is partly a guess
# The seconds for which a change must be called for. Braking from a run is too brief to be a walk.
_TO_START, _TO_STOP, _TO_CHANGE_PACE = 0.15, 0.12, 0.3
_AT_REST = 3.0  # seconds idle, after which it sets off promptly even in a crowd
_IN_A_CROWD = 0.25  # and for any change, so that a shuffle in a queue does not show


class _Gait(Record):
    id: int  # of the enemy that the row describes, or 0
    gait: int
    spell: float  # seconds since it changed
    doubt: float  # seconds for which its speed has called for another
    busy: bool
    walk_speed: float
    run_speed: float


class Gaits:
    """A row for each slot. It follows the world only in the ticks in which somebody asks."""

    def __init__(self) -> None:
        self._rows = table(_Gait, 0)
        self._time = -np.inf
        self.by_slot: list[int] = []

    def configure(self, enemy: EnemyState) -> None:
        """Take an enemy's speeds from its profile."""
        if enemy.slot >= len(self._rows):
            self._rows = grown(self._rows, 2 * enemy.slot + 16)
        row, movement = self._rows[enemy.slot : enemy.slot + 1], enemy.profile.movement
        row["walk_speed"], row["run_speed"] = movement.walk_speed, movement.run_speed

    def update(self, bodies: Bodies, slots: Ints, ids: Ints, busy: Ints, time: float) -> None:
        """Catch up with a tick.

        ``busy`` are the slots of those that do something else, and that start afresh afterwards.
        """
        rows, seconds, self._time = self._rows, time - self._time, time
        unseen = (rows["id"][slots] != ids) | (seconds > 2 * LONGEST_FRAME)
        freed = rows["busy"][slots] & ~unseen
        gait = np.where(unseen | freed, IDLE, rows["gait"][slots])
        called_for, needed = self._called_for(bodies, slots, gait, freed)

        seconds = min(seconds, LONGEST_FRAME)
        doubt, spell = rows["doubt"][slots], rows["spell"][slots] + seconds
        doubt = np.where(called_for != gait, doubt + seconds, np.maximum(doubt - seconds, 0.0))
        changes = (called_for != gait) & (doubt >= needed) & (spell >= _SHORTEST_SPELL)
        changes |= unseen | freed
        spell[changes] = 0.0
        spell[freed] = _SHORTEST_SPELL - _SHORTEST_AFTERWARDS
        spell[unseen] = np.inf
        rows["gait"][slots] = np.where(changes, called_for, gait)
        rows["doubt"][slots], rows["spell"][slots] = np.where(changes, 0.0, doubt), spell
        rows["id"][slots], rows["busy"][slots] = ids, False
        rows["busy"][busy] = True
        self.by_slot = rows["gait"].tolist()

    def _called_for(
        self, bodies: Bodies, slots: Ints, gait: Ints, freed: Bools
    ) -> tuple[Ints, Floats]:
        """The gait that suits each one now, and the seconds for which it must before it shows."""
        poses, ordered = bodies.agents, bodies.walkers["speed"][slots]
        jostled = bodies.walkers["crowded"][slots] & (bodies.homes[slots] > 0)
        walk, run = self._rows["walk_speed"][slots], self._rows["run_speed"][slots]
        wanted = np.hypot(poses["want_x"][slots], poses["want_y"][slots])
        # One that is shoved or carried does not walk, and nor does one that gets nowhere.
        speed = np.minimum(np.hypot(poses["vx"][slots], poses["vy"][slots]), wanted)
        # Straight after a dash or a landing, its order says more than its speed does.
        speed[freed] = wanted[freed] = (ordered * (poses["status"][slots] == Status.MOVING))[freed]
        ease = np.clip(np.minimum(walk, np.where(ordered > 0, ordered, walk)), _CRAWL, _PERSON)
        standing = gait == IDLE
        jostled &= ~(standing & (self._rows["spell"][slots] > _AT_REST))
        moves = speed > ease * np.where(standing, _SETS_OFF, _STOPS)
        # From a standstill it goes by the speed that it is making for, and so skips the walk.
        pace = np.where(standing & ~jostled, wanted, speed)
        share = np.where(gait == RUN, _DROPS_TO_A_WALK, _BREAKS_INTO_A_RUN)
        runs = (run > walk) & (pace > walk + share * (run - walk))
        to_start = np.where(speed > _IN_EARNEST * ease, 0.0, _TO_START)
        needed = np.where(standing, to_start, np.where(moves, _TO_CHANGE_PACE, _TO_STOP))
        needed[jostled] = np.maximum(needed[jostled], _IN_A_CROWD)
        return moves * np.where(runs, RUN, WALK), needed
