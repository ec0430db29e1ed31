"""What an enemy suspects, and its account of itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from lurker.simulation._body import Body, body_of
from lurker.simulation._explaining import explain
from lurker.simulation._explanation import STAGES, Alertness, Explanation
from lurker.simulation._walker import Walker

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._lights import Light


class Stalking(Walker):
    """The part of `Enemy` that stealth games need."""

    __slots__ = ()

    def explain(self, target: Body) -> Explanation:
        """Why it does or does not see a body, and why it is in its state. Print it, or read it."""
        return explain(cast("Enemy", self), body_of(self._world, target, "target"))

    def awareness(self, target: Body | None = None) -> float:
        """How aware it is of a body, from 0 to 1, for a meter. With none: the most for any.

        Without ``awareness.gradual`` this is 1 while it sees the body, and 0.5 while it only
        remembers it.
        """
        return self._inkling(target)[0]

    def alertness(self, target: Body | None = None) -> Alertness:
        """The stage of its `awareness`: ``"unaware"``, ``"suspicious"`` or ``"alert"``."""
        return STAGES[self._inkling(target)[1]]

    @property
    def jumpy(self) -> bool:
        """Whether a recent scare makes it quicker to notice."""
        return self._world._clock.tick < self._watch("jumpy_until", 0)

    @property
    def searchlight(self) -> Light | None:
        """The light that its profile gives it, or None."""
        return self._world._stealth.searchlight_of(self)

    def _inkling(self, target: Body | None) -> tuple[float, int]:
        if target is not None and not body_of(self._world, target, "target")._alive:
            return 0.0, 0
        noticing = self._world._senses.noticing
        if not (noticing and self._alive and self._profile.awareness.gradual):
            known = self.target is not None if target is None else self._row_of(target) is not None
            return (1.0, 2) if self.sees(target) else (0.5, 1) if known else (0.0, 0)
        best = (1.0, 2) if self.sees(target) else (0.0, 0)
        for level, _, who, stage, _ in noticing.inklings[self._slot].tolist():
            if level and (target is None or who == target._slot):
                best = (max(best[0], level), max(best[1], stage))
        return best
