"""What a sweep found."""

from __future__ import annotations

import dataclasses
import json
import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lurker._storage import AnyPath, write_bytes
from lurker.playtest._playing import Run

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


@dataclass(frozen=True, slots=True, kw_only=True)
class Sweep:
    """All that `sweep` found. It is a sequence of `Result`, and prints as a table.

    Attributes:
        name: The scenario's.
        seconds: The time limit of each run.
    """

    name: str
    seconds: float
    results: tuple[Result, ...]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def __str__(self) -> str:
        rows = [["bot", *self.results[0].values, "runs", *RATES, "timeout", "escape time"]]
        for result in self:
            timeouts = sum(run.outcome == "timeout" for run in result.runs) / len(result.runs)
            median = result.escape_seconds
            rows.append(
                [
                    *(result.bot, *map(shown, result.values.values()), str(len(result.runs))),
                    *(str(getattr(result, name)) for name in RATES),
                    *(f"{timeouts:.0%}", "-" if median is None else f"{median:.1f} s"),
                ]
            )
        return _columns(rows)

    def to_dict(self) -> dict[str, Any]:
        """Every rate and every run, as JSON values."""
        data = {"format": "lurker-playtest", "version": 1, "scenario": self.name}
        data |= {"seconds": self.seconds, "results": [_as_data(result) for result in self]}
        plain: dict[str, Any] = json.loads(json.dumps(data, default=lambda value: value.tolist()))
        return plain

    def save_json(self, path: AnyPath) -> None:
        """Write `to_dict` to a file."""
        write_bytes(path, (json.dumps(self.to_dict(), indent=1) + "\n").encode())

    def save_plot(self, path: AnyPath) -> None:
        """Draw the three rates, with their intervals, in a ``.png`` or ``.svg`` file."""
        from lurker.playtest._plot import plot

        plot(self).save(path)


def shown(value: Any) -> str:
    """A varied value as ``--vary`` takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _as_data(result: Result) -> dict[str, Any]:
    data: dict[str, Any] = {"bot": result.bot, "values": dict(result.values)}
    for name in RATES:
        rate = getattr(result, name)
        data[name] = {key: getattr(rate, key) for key in ("count", "total", "value", "low", "high")}
    runs = [dataclasses.asdict(run) for run in result.runs]
    return data | {"escape_seconds": result.escape_seconds, "runs": runs}


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
