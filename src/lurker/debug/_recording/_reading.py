"""Opening a recording's trace. Nothing here runs a world, or needs the game's code."""

from __future__ import annotations

import bisect
import functools
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lurker._checks import number, whole
from lurker._jit import Floats
from lurker._storage import AnyPath
from lurker.debug._picture import picture
from lurker.debug._recording import _beliefs, _columns, _figures, _file
from lurker.debug._recording._drawing import DEFAULT_LAYERS, Sketcher
from lurker.debug._recording._moment import Moment, RecordedEvent, TracedMoment
from lurker.debug._scope import DrawnBelief
from lurker.debug._shapes import Shape
from lurker.debug._view import View
from lurker.levels._level import Level, geometry_of, level_from_data

if TYPE_CHECKING:
    from PIL.Image import Image

_Facts = dict[int, dict[str, Any]]
_CHUNKS_KEPT = 48
_PHRASES = {
    "Spotted": "{enemy} spotted {target}",
    "Lost": "{enemy} lost {target}",
    "Heard": "{enemy} heard {source}",
    "StateChanged": "{enemy}: {old} -> {new}",
    "AwarenessChanged": "{enemy}: {old} -> {new} of {target}",
    "AttackStarted": "{enemy} wound up at {target}",
    "Attacked": "{enemy} attacked {target}",
    "Hit": "{attacker} hit {victim} for {damage:.3g}",
    "Died": "{killer} killed {victim}",
    "Arrived": "{enemy} arrived",
    "Spawned": "{enemy} spawned",
    "Despawned": "{enemy} left play",
    "Shouted": "{enemy} shouted",
    "BodyFound": "{enemy} found a body",
}


class Recording:
    """A recorded game, to look through in any order: ``Recording("game.rec").at(12.5)``.

    Times are on the recorded world's clock. Places are kept to within 2 mm, and facing to 0.4°.

    Raises:
        BadFileError: The file is not a recording, is damaged, or has a newer format.
    """

    def __init__(self, path: AnyPath) -> None:
        self._file = file = _file.Reader(path)
        with file.guarded():
            header, level = file.read(_file.HEADER), file.read(_file.LEVEL)
            arrays = _file.unpack_arrays(level["arrays"])
            self._level = level_from_data(json.loads(level["meta"]), arrays)
            self._rate = number(header["tick_rate"], "Its tick rate", above=0)
            self._restated = whole(header["restated"], "Its span of chunks", least=1)
            self._indexes = [file.read(_file.INDEX, n) for n in range(file.count(_file.INDEX))]
            self._names = {id: name for each in self._indexes for id, name in each["names"].items()}
            brains = {key: lines for each in self._indexes for key, lines in each["brains"].items()}
            self._legend = _figures.Legend(
                geometry_of(self._level).frame,
                self._rate,
                header["sources"],
                header["path_step"],
                brains,
            )
            # A tick that is sampled twice, as on closing, is shown as it was the second time.
            self._chunk_of = {
                int(tick): n for n, each in enumerate(self._indexes) for tick in each["ticks"]
            }
            self._ticks = sorted(self._chunk_of)
            self._span = self._ticks[0] / self._rate, self._ticks[-1] / self._rate
        self._trace = functools.lru_cache(_CHUNKS_KEPT)(functools.partial(file.read, _file.TRACE))
        self._poses = functools.lru_cache(4)(self._unpack)
        self._facts_before = functools.lru_cache(4)(self._gather)
        self._beliefs = functools.lru_cache(2)(self._beliefs_before)
        self._sketcher = Sketcher(self._level)

    def __repr__(self) -> str:
        return f"<Recording {self.path}, from {self.start:.2f} to {self.end:.2f} s>"

    @property
    def path(self) -> Path:
        """The file."""
        return self._file.path

    @property
    def level(self) -> Level:
        """The level that it was played in."""
        return self._level

    @property
    def start(self) -> float:
        """The time of its first moment."""
        return self._span[0]

    @property
    def end(self) -> float:
        """The time of its last moment."""
        return self._span[1]

    @property
    def complete(self) -> bool:
        """False if it was never closed: the game was killed, or is still running."""
        return bool(self._file.count(_file.END))

    @functools.cached_property
    def events(self) -> tuple[RecordedEvent, ...]:
        """Every event, in order."""
        with self._file.guarded():
            return tuple(self._event(*each) for index in self._indexes for each in index["events"])

    def at(self, time: float) -> Moment:
        """The latest moment at or before a time, or else the first."""
        tick = self._ticks[self._place_of(number(time, "time"))]
        with self._file.guarded():
            return self._moment(tick)

    def picture(
        self,
        time: float,
        *,
        size: int | tuple[int, int] = 1280,
        layers: Iterable[str] = DEFAULT_LAYERS,
        extra: Iterable[Shape] = (),
        y_up: bool = False,
        storey: float | None = None,
        view: View | None = None,
    ) -> Image:
        """A Pillow image of one moment. The options are those of ``lurker.debug.picture``."""
        cut = view.storey if isinstance(view, View) else storey
        shapes = self._shapes(self.at(time), layers, View(self._level, storey=cut))
        options: dict[str, Any] = {"size": size, "y_up": y_up, "storey": storey, "view": view}
        return picture(self._level, layers="level", extra=[*shapes, *extra], **options)

    def _shapes(
        self, moment: Moment, layers: Iterable[str], view: View, size: tuple[int, int] | None = None
    ) -> list[Shape]:
        names = self._sketcher.checked(layers)
        with self._file.guarded():
            return self._sketcher.shapes(moment, names, view, size)

    def _place_of(self, time: float) -> int:
        return max(bisect.bisect_right(self._ticks, time * self._rate + 1e-6) - 1, 0)

    def _stepped(self, time: float, moments: int) -> float:
        """The time so many moments later."""
        place = min(max(self._place_of(time) + moments, 0), len(self._ticks) - 1)
        return self._ticks[place] / self._rate

    def _name(self, id: int) -> str:
        return f"{self._names.get(id, 'body')} {id}"

    def _moment(self, tick: int) -> Moment:
        chunk = self._chunk_of[tick]
        facts = dict(self._facts_before(chunk))
        _apply(facts, (each for each in self._trace(chunk)["facts"] if each[0] <= tick))
        columns = self._poses(chunk)
        chosen = np.flatnonzero(columns["tick"] == tick)
        table = zip(*(column[chosen].tolist() for column in columns.values()), strict=True)
        enemies, targets = {}, {}
        for row in (dict(zip(columns, values, strict=True)) for values in table):
            known = facts.get(id := int(row["id"]), {})
            if known.get("type") == "enemy":
                enemies[id] = _figures.enemy(self._legend, row, known)
            elif known.get("type") == "target":
                targets[id] = _figures.target(self._legend, row, known)
        fixtures = {
            id: {"type": known["type"], **known["settings"]}
            for id, known in sorted(facts.items())
            if "type" in known and "settings" in known
        }
        return TracedMoment(
            tick=tick,
            time=tick / self._rate,
            enemies=enemies,
            targets=targets,
            fixtures=fixtures,
            facts=facts,
            beliefs=self._beliefs(chunk + (tick == self._indexes[chunk]["ticks"][-1])),
        )

    def _unpack(self, chunk: int) -> dict[str, Floats]:
        return _columns.unpack(self._trace(chunk)["poses"])

    def _gather(self, chunk: int) -> _Facts:
        facts: _Facts = {}
        for earlier in range(max(chunk - self._restated, 0), chunk):
            _apply(facts, self._trace(earlier)["facts"])
        return facts

    def _beliefs_before(self, chunk: int) -> list[DrawnBelief]:
        recent = range(max(chunk - _beliefs.CHUNKS_SHOWN, 0), chunk)
        return _beliefs.recalled(
            geometry_of(self._level).frame, (self._trace(n)["belief"] for n in recent)
        )

    def _event(self, tick: int, kind: str, given: Mapping[str, Any]) -> RecordedEvent:
        ids = {key: value["id"] for key, value in given.items() if isinstance(value, dict)}
        names = {key: self._name(id) for key, id in ids.items()}
        if kind in _PHRASES:
            words = {key: "something" if value is None else value for key, value in given.items()}
            text = _PHRASES[kind].format_map(words | names)
        else:
            text = f"{kind}: {', '.join(names.values())}"
        fields = {key: tuple(each) if type(each) is list else each for key, each in given.items()}
        time = min(tick / self._rate, self.end)
        return RecordedEvent(
            kind=kind, time=time, fields=fields | ids, ids=tuple(ids.values()), text=text
        )


def _apply(facts: _Facts, changes: Iterable[Any]) -> None:
    """Each thing's facts are replaced and never edited, so that copies of ``facts`` can share."""
    for _, id, changed in changes:
        if changed is None:
            facts.pop(id, None)
        else:
            facts[id] = facts.get(id, {}) | changed
