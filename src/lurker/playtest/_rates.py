"""The rates of detection, death and escape among runs."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lurker.playtest._run import Run
from lurker.playtest._text import shown

RATES = ("detection", "death", "escape")
_Z = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Rate:
    """``count`` out of ``total``, with its 95% confidence interval by Wilson's method."""

    count: int
    total: int

    @property
    def value(self) -> float:
        """The share, from 0 to 1."""
        return self.count / self.total

    @property
    def low(self) -> float:
        """The bottom of the interval."""
        return self._bound(-1) if self.count else 0.0

    @property
    def high(self) -> float:
        """The top of the interval."""
        return self._bound(1) if self.count < self.total else 1.0

    def _bound(self, sign: int) -> float:
        reach = _Z * math.sqrt(self.count * (1 - self.value) + _Z**2 / 4)
        return (self.count + _Z**2 / 2 + sign * reach) / (self.total + _Z**2)

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.low * 100:.0f}-{self.high * 100:.0f})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The runs of one bot with one choice of the varied values, in order of seed."""

    bot: str
    values: Mapping[str, Any]
    runs: tuple[Run, ...]

    @property
    def detection(self) -> Rate:
        """How often the player was spotted at all."""
        return Rate(sum(run.detected for run in self.runs), len(self.runs))

    @property
    def death(self) -> Rate:
        """How often the player died."""
        return Rate(sum(run.outcome == "died" for run in self.runs), len(self.runs))

    @property
    def escape(self) -> Rate:
        """How often the player reached the goal in time."""
        return Rate(sum(run.outcome == "escaped" for run in self.runs), len(self.runs))

    @property
    def escape_seconds(self) -> float | None:
        """The median time of the escapes, or None if there were none."""
        times = [run.seconds for run in self.runs if run.outcome == "escaped"]
        return statistics.median(times) if times else None


def rate_table(results: Sequence[Result]) -> list[list[str]]:
    """A row of headings, and a row of text for each result."""
    rows = [["bot", *results[0].values, "runs", *RATES, "timeout", "escape time"]]
    for result in results:
        timeouts = sum(run.outcome == "timeout" for run in result.runs) / len(result.runs)
        median = result.escape_seconds
        rows.append(
            [
                *(result.bot, *map(shown, result.values.values()), str(len(result.runs))),
                *(str(getattr(result, name)) for name in RATES),
                *(f"{timeouts:.0%}", "-" if median is None else f"{median:.1f} s"),
            ]
        )
    return rows
