"""One director's state, and its cycle of phases."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from lurker.geometry._frame import Inner
from lurker.simulation.core._chance import RandomStream
from lurker.simulation.core._entities import EnemyState, Entity
from lurker.simulation.core._space import Space
from lurker.simulation.core._system import Facts
from lurker.simulation.systems.director import _pressure
from lurker.simulation.systems.director._pacing import Pacing, Span
from lurker.simulation.systems.director._stress import Stress

Phase = Literal["build_up", "peak", "fade", "relax"]

PRESSING = ("build_up", "peak")
_CALM = 0.5  # of ``peak_intensity``, under which a fade is over
_RAMP = 20.0  # seconds of a build-up in which the rate grows by its first value
_SAVES_UP = 3.0  # enemies. More would all appear together once there is room for them.


@dataclass(slots=True)
class Progress:
    """What changes as a director runs. Times are in seconds of its own running.

    Attributes:
        lasts: How long the phase must go on at the least.
        budget: How many enemies it could spawn now, apart from a mob.
        mob: How many of a mob are still to appear, round ``mob_at`` once that is chosen.
        wave: The number of the wave, from 1, of which ``sent`` have appeared.
        misses: How many searches in a row have found nowhere to spawn.
        slack: The seconds of high stress by which this cycle falls short of par so far.
    """

    phase: Phase = "build_up"
    elapsed: float = 0.0
    lasts: float = 0.0
    budget: float = 0.0
    mob: int = 0
    mob_in: float = 0.0
    mob_at: Inner | None = None
    wave: int = 0
    sent: int = 0
    misses: int = 0
    hint_in: float = 0.0
    enabled: bool = True
    pressure: float = 1.0
    slack: float = 0.0


class DirectorState(Entity):
    """Decides how many enemies are due. The system finds them places.

    Attributes:
        members: The living enemies that it has spawned.
        stresses: By the id of each living target.
        settings: What a debugger draws of its pacing.
    """

    def __init__(self, space: Space, pacing: Pacing) -> None:
        super().__init__(space)
        self.pacing = pacing
        self.progress = Progress()
        self.random = RandomStream(0, 0)
        self.members: dict[EnemyState, None] = {}
        self.stresses: dict[int, Stress] = {}
        self.hunter: EnemyState | None = None
        self.settings: Facts = {
            "distance": list(pacing.distance),
            "points": [list(place) for place in pacing.spawn_points],
            "max_alive": pacing.max_alive,
            "waves": len(pacing.waves or ()),
        }

    def begin(self, seed: int) -> None:
        """Start a new director's first build-up."""
        self.random = RandomStream(seed, self.id)
        pacing, progress = self.pacing, self.progress
        if not pacing.waves:
            progress.pressure = _pressure.adapted(pacing, 1.0, 0.0)
            # Every later cycle is judged together with the rest before it.
            progress.slack = _pressure.par(pacing) * fmean(pacing.relax)
        progress.mob_in = self._draw_pause(pacing.mob_interval)
        self._enter("build_up")

    def ease_off(self) -> None:
        """A target has died."""
        if not self.pacing.waves:
            progress = self.progress
            progress.pressure = _pressure.adapted(self.pacing, progress.pressure, -math.inf)
            progress.slack = min(progress.slack, 0.0)

    def intensity(self) -> float:
        """The stress of the most stressed target."""
        return max((each.level for each in self.stresses.values()), default=0.0)

    def gauges(self) -> Facts:
        """What a debugger shows of it. They are rounded, so that they seldom change."""
        progress = self.progress
        return {
            "phase": progress.phase,
            "intensity": round(100 * self.intensity()),
            "pressure": round(progress.pressure, 2),
            "wave": progress.wave,
            "alive": len(self.members),
        }

    def finished(self) -> bool:
        """Whether its last wave is dead."""
        waves, progress = self.pacing.waves, self.progress
        return waves is not None and progress.wave == len(waves) and progress.phase == "relax"

    def advance(self, seconds: float) -> None:
        """Move the cycle on by at most one phase, and add to the budget."""
        pacing, progress = self.pacing, self.progress
        progress.elapsed += seconds
        if self.stresses and not pacing.waves:
            progress.slack += _pressure.slack_of(pacing, self.intensity(), seconds)
        if following := self._next_for_waves() if pacing.waves else self._next_by_stress():
            self._enter(following)
        if progress.phase not in PRESSING:
            return
        ramps = not pacing.waves and progress.phase == "build_up"
        rate = pacing.rate * progress.pressure * (1.0 + ramps * progress.elapsed / _RAMP)
        earned = rate * seconds
        progress.budget = min(progress.budget + earned, max(_SAVES_UP, 1.0 + earned))
        progress.mob_in -= seconds
        if progress.mob_in <= 0 and not pacing.waves:
            progress.mob, progress.mob_at = round(self._draw_threat(pacing.mob_size)), None
            progress.mob_in = self._draw_pause(pacing.mob_interval)

    def is_due(self) -> bool:
        """Whether it wants one more enemy now."""
        waves, progress = self.pacing.waves, self.progress
        if progress.phase not in PRESSING or len(self.members) >= self.pacing.max_alive:
            return False
        if waves and progress.sent == len(waves[progress.wave - 1]):
            return False
        return progress.budget >= 1.0 - 1e-9 or progress.mob > 0

    def pay(self, place: Inner) -> None:
        """Note that an enemy has appeared."""
        progress = self.progress
        progress.sent, progress.misses = progress.sent + 1, 0
        if progress.mob:
            progress.mob, progress.mob_at = progress.mob - 1, progress.mob_at or place
        else:
            progress.budget -= 1.0

    def _next_by_stress(self) -> Phase | None:
        progress, high = self.progress, self.pacing.peak_intensity
        if progress.elapsed < progress.lasts:
            return None
        if progress.phase == "build_up":
            return "peak" if self.intensity() >= high else None
        if progress.phase == "fade":
            return "relax" if self.intensity() <= _CALM * high else None
        return "fade" if progress.phase == "peak" else "build_up"

    def _next_for_waves(self) -> Phase | None:
        progress, waves = self.progress, self.pacing.waves or ()
        if progress.phase == "build_up":
            return "fade" if progress.sent == len(waves[progress.wave - 1]) else None
        if progress.phase == "fade":
            return None if self.members else "relax"
        return "build_up" if progress.elapsed >= progress.lasts and not self.finished() else None

    def _enter(self, phase: Phase) -> None:
        pacing, progress = self.pacing, self.progress
        progress.phase, progress.elapsed, progress.lasts = phase, 0.0, 0.0
        if phase == "build_up":
            progress.wave, progress.sent, progress.hint_in = progress.wave + 1, 0, 0.0
            progress.lasts, progress.budget = pacing.build_up, 1.0 if pacing.waves else 0.0
        elif phase == "peak":
            progress.lasts = self._draw_threat(pacing.peak)
        elif phase == "fade":
            progress.mob, progress.mob_at, progress.hint_in = 0, None, 0.0
        else:
            if not pacing.waves:
                progress.pressure = _pressure.adapted(pacing, progress.pressure, progress.slack)
                progress.slack = _pressure.left_over(progress.slack)
            progress.lasts = self._draw_pause(pacing.relax)

    def _draw_threat(self, span: Span) -> float:
        """Something of which more is harder."""
        return _pressure.leaning(span, self.random.random(), self.progress.pressure)

    def _draw_pause(self, span: Span) -> float:
        """Something of which more is easier."""
        return _pressure.leaning(span, self.random.random(), 1.0 / self.progress.pressure)
