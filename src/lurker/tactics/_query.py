"""`Query`: makes candidates, filters and scores them, and ranks what is left."""

from __future__ import annotations

import inspect
import math
import reprlib
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number, whole
from lurker._errors import BadValueError
from lurker._jit import Floats, Floats2
from lurker.geometry._frame import Point
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import systems_of
from lurker.simulation.core._entities import entity_of
from lurker.simulation.systems.tactics._claims import elbow_room
from lurker.simulation.systems.tactics._measures import distances_to, distances_to_nearest
from lurker.simulation.systems.tactics._system import Candidate
from lurker.tactics._asking import Asker, UnknownAnchorError
from lurker.tactics._criteria import CHEAP, RAYS, Check, Criterion
from lurker.tactics._generators import Generator, Source

_FIRST_BATCH = 8
# Why a candidate lost, where no criterion dropped it. Criteria are numbered on from these.
_REASONS = ("", "claimed by another", "could not have won", "over the budget")
_PASSED, _CLAIMED, _OUTSCORED, _OVER_BUDGET = range(len(_REASONS))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Ranking:
    """What a query found. It is false if that is nothing. Print it to see why candidates lost.

    Attributes:
        points: The winners, best first.
        scores: Theirs.
        candidates: All that were made, a row each.
        reasons: For each of those, why it lost: the criterion that dropped it, or the like. It is
            empty for one that passed every criterion.
        fallbacks: How many queries failed before the one that this is from.
        problem: Why there were no candidates, if the enemy lacked something that they need.
    """

    points: tuple[Point, ...]
    scores: tuple[float, ...]
    candidates: NDArray[np.float64]
    reasons: tuple[str, ...]
    fallbacks: int = 0
    problem: str | None = None

    def __bool__(self) -> bool:
        return bool(self.points)

    def __str__(self) -> str:
        lines = [self.problem or f"{len(self.candidates)} candidates"]
        lines[0] += f", in fallback {self.fallbacks}" if self.fallbacks else ""
        lines += [
            f"  {count} {'lost: ' + why if why else 'passed'}"
            for why, count in Counter(self.reasons).most_common()
        ]
        for point, score in zip(self.points, self.scores, strict=True):
            lines.append(f"  ({', '.join(f'{part:.2f}' for part in point)}) scores {score:.2f}")
        return "\n".join(lines)


class Query:
    """A question about where to stand. It never changes, so make it once and share it.

    Args:
        parts: Generators and criteria, in any order.
        fallback: Asked if this one finds nothing.
        budget: The most candidates that paths and your own criteria are tried on, best first.
        stick: Added to the score of the place that the enemy has claimed, against dithering.
    """

    __slots__ = ("_budget", "_costly", "_fallback", "_labels", "_quick", "_sources", "_stick")

    def __init__(
        self,
        *parts: Generator | Criterion,
        fallback: Query | None = None,
        budget: int = 256,
        stick: float = 0.1,
    ) -> None:
        for part in parts:
            if inspect.isfunction(part):
                raise BadValueError(
                    f"A Query takes no bare function. Call it, as {part.__name__}(...), or if it "
                    "is your own, wrap it in custom() or points()."
                )
            if not isinstance(part, Source | Check):
                raise BadValueError(
                    f"A Query is made of generators and criteria, such as ring(4, 8) and "
                    f"hidden_from(), not {reprlib.repr(part)}."
                )
        self._sources = [part for part in parts if isinstance(part, Source)]
        if not self._sources:
            raise BadValueError("A Query needs a generator, such as ring(4, 8) or ground(10).")
        if not (fallback is None or isinstance(fallback, Query)):
            raise BadValueError(f"fallback must be a Query, not {reprlib.repr(fallback)}.")
        checks = sorted((it for it in parts if isinstance(it, Check)), key=lambda it: it.cost)
        numbered = list(enumerate(checks, len(_REASONS)))
        self._quick = [each for each in numbered if each[1].cost == CHEAP]
        self._costly = numbered[len(self._quick) :]
        self._labels = np.array([*_REASONS, *(check.label for check in checks)], object)
        self._fallback = fallback
        self._budget = whole(budget, "budget", least=1)
        self._stick = number(stick, "stick", least=0)

    def best(self, enemy: Enemy, *, claim: bool = False) -> Point | None:
        """The best place, or None. With ``claim`` the enemy holds it, as by ``enemy.claim``."""
        found = self.rank(enemy, 1).points
        if claim:
            enemy.claim(found[0] if found else None)
        return found[0] if found else None

    def rank(self, enemy: Enemy, count: int = 10) -> Ranking:
        """The ``count`` best places. Asking changes nothing in the world."""
        ranking = self._answer(Asker(enemy), whole(count, "count", least=1))
        if ranking or self._fallback is None:
            return ranking
        ranking = self._fallback.rank(enemy, count)
        return replace(ranking, fallbacks=ranking.fallbacks + 1)

    def _answer(self, asker: Asker, count: int) -> Ranking:
        try:
            trial, problem = self._tried(asker, count), None
        except UnknownAnchorError as error:
            trial, problem = _Trial(asker, np.zeros((0, 3))), str(error)
        passed = np.flatnonzero(trial.verdicts == _PASSED)
        best = passed[(-trial.scores[passed]).argsort(kind="stable")[:count]]
        points, scores, reasons = trial.points, trial.scores, tuple(self._labels[trial.verdicts])
        asker.tactics.note_query(asker.state, lambda: _listed(points, scores, reasons))
        candidates = asker.frame.points_out(points)
        return Ranking(
            points=tuple(map(tuple, candidates[best].tolist())),
            scores=tuple(scores[best].tolist()),
            candidates=candidates,
            reasons=reasons,
            problem=problem,
        )

    def _tried(self, asker: Asker, count: int) -> _Trial:
        points = np.concatenate([source.make(asker) for source in self._sources])
        held, room = asker.tactics.claimed(asker.state), elbow_room(asker.state)
        # Patterns move with their anchors, so the place that it holds stands in for one near it.
        apart = distances_to(points, held) if held and self._stick else np.zeros(0)
        trial = _Trial(asker, points)
        if held and len(apart) and apart.min() <= room:
            points[apart.argmin()], trial.scores[apart.argmin()] = held, self._stick
        others = asker.tactics.claims.of_others(asker.state)
        trial.verdicts[distances_to_nearest(points, others) < room] = _CLAIMED
        rows = trial.sift(np.flatnonzero(trial.verdicts == _PASSED), self._quick)
        if self._costly:
            self._try_the_best(trial, rows[(-trial.scores[rows]).argsort(kind="stable")], count)
        return trial

    def _try_the_best(self, trial: _Trial, rows: NDArray[np.intp], count: int) -> None:
        """Branch and bound: batches that double, until the rest could not place at best."""
        rays = [each for each in self._costly if each[1].cost == RAYS]
        dearest, budget = self._costly[len(rays) :], self._budget
        headroom = math.fsum(check.most_gained for _, check in self._costly)
        size, winners = max(count, _FIRST_BATCH), np.zeros(0)
        while len(rows) and budget:
            if len(winners) == count and trial.scores[rows[0]] + headroom <= winners[0]:
                trial.verdicts[rows] = _OUTSCORED
                return
            batch, rows, size = trial.sift(rows[:size], rays), rows[size:], 2 * size
            if dearest:
                trial.verdicts[batch[budget:]] = _OVER_BUDGET
                batch, budget = trial.sift(batch[:budget], dearest), max(budget - len(batch), 0)
            winners = np.sort(np.append(winners, trial.scores[batch]))[-count:]
        trial.verdicts[rows] = _OVER_BUDGET


class _Trial:
    """One run of a query: each candidate's score so far, and what became of it."""

    def __init__(self, asker: Asker, points: Floats2) -> None:
        self._asker, self.points = asker, points
        self.scores, self.verdicts = np.zeros(len(points)), np.zeros(len(points), np.intp)

    def sift(self, rows: NDArray[np.intp], checks: list[tuple[int, Check]]) -> NDArray[np.intp]:
        """Score some candidates, and return those that pass."""
        for verdict, check in checks:
            if len(rows):
                passed, gained = check.apply(self._asker, self.points[rows])
                self.scores[rows] += gained
                self.verdicts[rows[~passed]] = verdict
                rows = rows[passed]
        return rows


def _listed(points: Floats2, scores: Floats, reasons: tuple[str, ...]) -> list[Candidate]:
    rows = zip(points.tolist(), scores.tolist(), reasons, strict=True)
    return [((x, y, z), why or score) for (x, y, z), score, why in rows]


def wait_for_turn(enemy: Enemy, work: float = 2.0) -> float:
    """The seconds that an action should sleep before it asks a query, or 0 to ask now.

    This spreads a crowd's queries over ticks, in the order of asking. ``work`` counts searches for
    cover, and all brains share 480 of those a second. Outside the enemy's own brain it gives 0.
    """
    work = number(work, "work", least=0, most=1e4)
    return systems_of(enemy).tactics.wait_for_turn(entity_of(enemy), work) or 0.0
