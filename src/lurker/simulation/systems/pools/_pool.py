"""One spawn pool, and the rule for how many a report lets out."""

from __future__ import annotations

from dataclasses import dataclass

from lurker.geometry._frame import Inner
from lurker.simulation.core._entities import EnemyState, Entity
from lurker.simulation.core._space import Space
from lurker.simulation.profiles._profile import Profile

_SHORTEST_BREAK = 1.0  # seconds without a report before a sighting counts as over
_LONG_AGO = -(2**40)


@dataclass(slots=True)
class Tally:
    """A pool's settings and its counts. Times are ticks, but for ``interval``."""

    size: int
    waiting: int
    burst: int
    interval: float
    released_by: tuple[str, ...]
    place: Inner
    enabled: bool = True
    reported_at: int = _LONG_AGO
    released_at: int = _LONG_AGO


class PoolState(Entity):
    """Reinforcements that wait out of play. ``carrier`` is the enemy that is its home, if any."""

    def __init__(
        self, space: Space, profile: Profile, tally: Tally, carrier: EnemyState | None
    ) -> None:
        super().__init__(space)
        self.profile = profile
        self.tally = tally
        self.carrier = carrier

    def __repr__(self) -> str:
        tally = self.tally
        return f"<Pool {self.id} ({tally.waiting} of {tally.size} {self.profile.name} waiting)>"

    def place(self) -> Inner:
        """Where its home is now."""
        return self.carrier.place() if self.carrier else self.tally.place

    def due(self, by_game: bool) -> int:
        """Note a report, and say how many it lets out."""
        tally, clock = self.tally, self.space.clock
        interval = max(clock.ticks(tally.interval), 1)
        silence, tally.reported_at = clock.tick - tally.reported_at, clock.tick
        broken, all_in = silence > clock.ticks(_SHORTEST_BREAK), tally.waiting == tally.size
        afresh = (broken or by_game) if all_in and tally.burst else (broken and silence > interval)
        if afresh:
            tally.released_at = clock.tick
            return tally.burst
        count = (clock.tick - tally.released_at) // interval
        tally.released_at += count * interval
        return count
