"""Searching a recording for states, events, notes and the nodes of brains."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from lurker.debug import RecordedEvent
from lurker.debug._recording._playback import Playback
from lurker.debug._recording._thoughts import NODE

KIND = "Node"
"""The kind of the events that stand for what a node did."""

_VERBS = {"running": "entered", "success": "passed", "failure": "failed"}


class _Visit(NamedTuple):
    time: float
    id: int
    outcome: str


class NodeHistory:
    """When each node was entered or answered anew. It reads the whole trace, so only on demand."""

    def __init__(self, recording: Playback) -> None:
        self._recording = recording
        self._visits: dict[tuple[str, int], list[_Visit]] = {}
        self._known: dict[int, dict[str, Any]] = {}
        self._chunks = 0

    def events(self, words: list[str], chosen: int | None) -> list[RecordedEvent]:
        """Those of the nodes whose labels hold all the words."""
        for chunk in range(self._chunks, self._recording.chunks):
            for change in self._recording.changes(chunk):
                self._take(*change)
        self._chunks = self._recording.chunks
        found = []
        for (digest, node), visits in self._visits.items():
            kind, name, label, _ = self._recording.graphs[digest].nodes[node]
            if _holds(label, words):
                found += [
                    self._event(each, name, label)
                    for each in visits
                    if chosen in (None, each.id) and (kind != "state" or each.outcome == "running")
                ]
        return found

    def _take(self, time: float, id: int, facts: Mapping[str, Any]) -> None:
        known = self._known.setdefault(id, {})
        if facts.get("brain", known.get("brain")) != known.get("brain"):
            # Only changes are written, and the new brain may be running nodes of the same numbers.
            facts = {"running": known.get("running", ()), **facts}
            known.clear()
            known["brain"] = facts["brain"]
        if not known.get("brain"):
            return
        news = []
        if "running" in facts:
            news += [(n, "running") for n in facts["running"] if n not in known.get("running", ())]
            known["running"] = facts["running"]
        for key, result in facts.items():
            if key.startswith(NODE) and result and known.get(key) != result[0]:
                known[key] = result[0]
                if result[0] in ("success", "failure"):
                    news.append((int(key.removeprefix(NODE)), result[0]))
        for node, outcome in news:
            self._visits.setdefault((known["brain"], node), []).append(_Visit(time, id, outcome))

    def _event(self, visit: _Visit, name: str, label: str) -> RecordedEvent:
        time, id, outcome = visit
        return RecordedEvent(
            kind=KIND,
            time=min(time, self._recording.end),
            fields={"new": name},
            ids=(id,),
            text=f"{self._recording.name(id)} {_VERBS[outcome]} {label}",
        )


def matches(
    query: str, events: Iterable[RecordedEvent], history: NodeHistory, chosen: int | None
) -> list[RecordedEvent]:
    """The events and nodes that have all of a query's words, in order of time."""
    words = query.casefold().split()
    found = [each for each in events if _holds(_searched(each), words)]
    # Entering a state is an event and a node at once.
    told = {(it.time, it.ids, it.fields["new"]) for it in found if it.kind == "StateChanged"}
    nodes = history.events(words, chosen)
    found += [it for it in nodes if (it.time, it.ids, it.fields["new"]) not in told]
    return sorted(found, key=lambda each: each.time)


def _searched(event: RecordedEvent) -> str:
    if event.kind == "StateChanged":  # A search for a state means entering it, and not leaving.
        return f"{event.kind} {event.text.partition(':')[0]} {event.fields['new']}"
    return f"{event.kind} {event.text}"


def _holds(text: str, words: list[str]) -> bool:
    folded = text.casefold()
    return all(word in folded for word in words)
