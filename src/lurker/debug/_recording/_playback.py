"""Reading a recording's trace in any order. Nothing here runs a world or the game's code."""

from __future__ import annotations

import bisect
import functools
import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lurker._checks import number, whole
from lurker._jit import Floats
from lurker._storage import AnyPath
from lurker.brains._graph import Graph
from lurker.debug._recording import _beliefs, _columns, _figures, _file, _notes
from lurker.debug._recording._drawing import Sketcher
from lurker.debug._recording._moment import Moment, RecordedEvent, TracedMoment
from lurker.debug._recording._phrases import phrase
from lurker.debug._recording._thoughts import Thinking, graph_from_outline, thinking_in
from lurker.debug._recording._tracing import GONE
from lurker.debug._scope import DrawnBelief
from lurker.debug._shapes import Shape
from lurker.debug._view import View
from lurker.levels._level import geometry_of, level_from_data

_Facts = dict[int, dict[str, Any]]
_CHUNKS_KEPT = 48


class Playback:
    """What lies behind a public ``Recording``, with all that the viewer needs besides.

    Attributes:
        names: A word for the kind of each thing that was ever in play, by id.
        graphs: Each brain, by its digest.
    """

    def __init__(self, path: AnyPath) -> None:
        self._file = file = _file.Reader(path)
        self.path = file.path
        self.names: dict[int, str] = {}
        self.graphs: dict[str, Graph] = {}
        self._events: list[RecordedEvent] = []
        self._notes: list[RecordedEvent] = []
        self._chunks_told = 0
        self._indexes: list[dict[str, Any]] = []
        self._chunk_of: dict[int, int] = {}
        self._ticks: list[int] = []
        with file.guarded():
            header, level = file.read(_file.HEADER), file.read(_file.LEVEL)
            arrays = _file.unpack_arrays(level["arrays"])
            self.level = level_from_data(json.loads(level["meta"]), arrays)
            self._rate = number(header["tick_rate"], "Its tick rate", above=0)
            self._restated = whole(header["restated"], "Its span of chunks", least=1)
            frame = geometry_of(self.level).frame
            self._legend = _figures.Legend(
                frame, self._rate, header["sources"], header["path_step"], {}
            )
            self._take_indexes()
        self._trace = functools.lru_cache(_CHUNKS_KEPT)(functools.partial(file.read, _file.TRACE))
        self._poses = functools.lru_cache(4)(self._unpack)
        self._facts_before = functools.lru_cache(4)(self._gather)
        self._beliefs = functools.lru_cache(2)(self._beliefs_before)
        self._sketcher = Sketcher(self.level)

    @property
    def complete(self) -> bool:
        """Whether the recorder closed it."""
        return bool(self._file.count(_file.END))

    @property
    def chunks(self) -> int:
        """How many chunks have been read, which grows as a running game is followed."""
        return len(self._indexes)

    @property
    def events(self) -> list[RecordedEvent]:
        """Every event, in order."""
        with self._file.guarded():
            for index in self._indexes[self._chunks_told :]:
                told = [self._event(*each) for each in index["events"]]
                self._events += told
                self._notes += [each for each in told if each.kind == _notes.KIND]
                self._chunks_told += 1
        return self._events

    def read_on(self) -> bool:
        """Take what the game has added. False if the file is now another recording, or gone."""
        same = self._file.read_on()
        with self._file.guarded():
            self._take_indexes()
        return same

    def changes(self, chunk: int) -> list[tuple[float, int, Mapping[str, Any]]]:
        """Each time and id in a chunk at which facts were noted, with those facts."""
        with self._file.guarded():
            noted = self._file.read(_file.TRACE, chunk)["facts"]
            return [(tick / self._rate, id, dict(facts or {})) for tick, id, facts in noted]

    def thinking(self, moment: TracedMoment, id: int) -> Thinking | None:
        """What an enemy's brain has been doing, if it has one."""
        with self._file.guarded():
            facts = moment.facts.get(id, {})
            graph = self.graphs.get(facts.get("brain", ""))
            return graph and thinking_in(graph, facts, self._rate)

    def at(self, time: float) -> TracedMoment:
        """The latest moment at or before a time, or else the first."""
        with self._file.guarded():
            return self._moment(self._ticks[self._place_of(time)])

    def shapes(
        self, moment: Moment, layers: Iterable[str], view: View, size: tuple[int, int] | None = None
    ) -> list[Shape]:
        """The shapes on a view's storey; with a ``size``, only those that might show."""
        names = self._sketcher.checked(layers)
        with self._file.guarded():
            drawn = self._sketcher.shapes(moment, names, view, size)
            if "notes" in names and self.events:
                drawn += _notes.drawn(self._notes, moment, view)
            return drawn

    def stepped(self, time: float, moments: int) -> float:
        """The time so many moments later."""
        place = min(max(self._place_of(time) + moments, 0), len(self._ticks) - 1)
        return self._ticks[place] / self._rate

    def name(self, id: int) -> str:
        """What to call a thing, such as "guard 3"."""
        return f"{self.names.get(id, 'body')} {id}"

    def _take_indexes(self) -> None:
        for chunk in range(len(self._indexes), self._file.count(_file.INDEX)):
            self._indexes.append(index := self._file.read(_file.INDEX, chunk))
            self.names |= index["names"]
            self._legend.brains.update(index["brains"])
            for digest, outline in index["brains"].items():
                graph = index.get("graphs", {}).get(digest)
                self.graphs[digest] = (
                    Graph.from_data(graph) if graph else graph_from_outline(outline)
                )
            # A tick that is sampled twice, as on closing, is shown as it was the second time.
            self._chunk_of |= dict.fromkeys(map(int, index["ticks"]), chunk)
        if len(self._ticks) != len(self._chunk_of):
            self._ticks = sorted(self._chunk_of)
        self.start, self.end = self._ticks[0] / self._rate, self._ticks[-1] / self._rate

    def _place_of(self, time: float) -> int:
        return max(bisect.bisect_right(self._ticks, time * self._rate + 1e-6) - 1, 0)

    def _moment(self, tick: int) -> TracedMoment:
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
            geometry_of(self.level).frame, (self._trace(n)["belief"] for n in recent)
        )

    def _event(self, tick: int, kind: str, given: Mapping[str, Any]) -> RecordedEvent:
        ids = {key: value["id"] for key, value in given.items() if isinstance(value, dict)}
        text = phrase(kind, given, {key: self.name(id) for key, id in ids.items()})
        fields = {key: tuple(each) if type(each) is list else each for key, each in given.items()}
        if kind == _notes.KIND:
            fields["shapes"] = _notes.shapes_from(given["shapes"], self.level.dimensions)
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
            for key in facts[id].pop(GONE, ()):
                facts[id].pop(key, None)
