"""Recorded events as lines for people."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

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
    "Bumped": "{enemy} bumped into {body}",
    "Exploded": "a blast by {attacker}",
    "ProjectileStopped": "a shot by {attacker} missed",
    "ReloadStarted": "{enemy} reloaded",
    "Barked": '{enemy}: "{line}"',
    "DoorOpened": "{enemy} opened {door}",
    "Landed": "{enemy} landed",
    "FellOut": "{enemy} fell out of the level",
    "PhaseChanged": "{director}: {old} -> {new}",
    "Arrived": "{enemy} arrived",
    "Spawned": "{enemy} spawned",
    "Despawned": "{enemy} left play",
    "Shouted": "{enemy} shouted",
    "BodyFound": "{enemy} found a body",
}


def phrase(kind: str, fields: Mapping[str, Any], names: Mapping[str, str]) -> str:
    """An event's line. ``names`` stand for the fields that are handles."""
    if kind == "Note":
        return ": ".join([*names.values(), fields["text"]])
    if kind in _PHRASES:
        nobody = "a wall" if kind == "Bumped" else "something"
        words = {key: nobody if value is None else value for key, value in fields.items()}
        line = _PHRASES[kind].format_map({**words, **names})
    else:
        first, *others = [*names.values()] or ["the world"]
        happening = re.sub("(?<=.)(?=[A-Z])", " ", kind).lower()
        line = ", ".join([f"{first}: {happening}", *others])
    name = fields.get("name")
    return f"{line} ({name})" if name and name != "attack" else line
