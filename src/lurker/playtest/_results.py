"""What a sweep found."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lurker._errors import BadValueError
from lurker._storage import AnyPath, write_bytes
from lurker.playtest._rates import RATES, Result, rate_table
from lurker.playtest._scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """All that `sweep` found. It is a sequence of `Result`, and prints as a table.

    Attributes:
        name: The scenario's.
        seconds: The time limit of each run.
    """

    name: str
    seconds: float
    results: tuple[Result, ...]
    # It is for the page's maps, and is no field, so sweeps compare and convert by their numbers.
    _scenario: dataclasses.InitVar[Scenario | None] = None

    def __post_init__(self, _scenario: Scenario | None) -> None:
        vars(self)["_scenario"] = _scenario

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def __str__(self) -> str:
        return _columns(rate_table(self.results))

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
        from lurker.playtest._plot import LIGHT, plot

        about = (
            f"{len(self[0].runs):,} runs of up to {self.seconds:g} s for each point. "
            "Bars are 95% confidence intervals."
        )
        plot(self.results, LIGHT, (self.name, about)).save(path)

    def save_html(self, path: AnyPath) -> None:
        """Write one page that needs no other file: the rates, and a map for each result.

        A map shows where the player was first spotted and where it died, by whom and how.
        """
        from lurker.playtest._report_page import report_page

        if (scenario := vars(self)["_scenario"]) is None:
            raise BadValueError("This Sweep has no level to draw. Use one that sweep() returned.")
        write_bytes(path, report_page(scenario, self.seconds, self.results).encode())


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
