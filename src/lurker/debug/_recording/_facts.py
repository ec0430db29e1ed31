"""What changes now and then about each thing in a world, by name.

Lengths, and the points of paths and footprints, are in metres with z up. Other points are the
game's own.
"""

from __future__ import annotations

import dataclasses
import math
import reprlib
from typing import Any

from lurker.simulation._body import Body
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import Event
from lurker.simulation._fixtures import Fixture
from lurker.simulation._target import Target
from lurker.simulation._world import World
from lurker.simulation.saving._fields import FIXTURES
from lurker.simulation.saving._values import Handle

Facts = dict[str, Any]

PATH_STEP = 1 / 32
_EVENT_BITS = 8
_MOST_CORNERS = 32
_MOST_NOTES = 16
_MOST_EXPLAINED = 3
_TYPES: dict[type, str] = {kind: name for name, kind in FIXTURES.items()}
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 2, 60, 60


def of_world(world: World) -> Facts:
    """The cells that have been built on or dug out, and the light that is everywhere."""
    cells = [(*cell, solid) for cell, solid in world._terrain.cells.items()]
    return {"type": "world", "cells": cells, "ambient_light": world.ambient_light}


def of_fixture(fixture: Fixture) -> Facts:
    """The arguments that would make it again, and the room that it takes."""
    facts: Facts = {"type": _TYPES[type(fixture)], "settings": fixture._settings()}
    if prism := getattr(fixture, "_prism", None):
        facts["prism"] = (prism.footprint.tolist(), prism.bottom, prism.top)
        facts["layer"] = getattr(fixture, "_layer", 0)
    return facts


def of_target(target: Target) -> Facts:
    """All but its pose."""
    return {"type": "target", **_of_body(target), "max_health": target._max_health}


def of_enemy(enemy: Enemy) -> Facts:
    """What is quick to find, and is noted whenever it may have changed."""
    kind, profile, mind = enemy._kind, enemy._profile, enemy._mind
    return {
        "type": "enemy",
        **_of_body(enemy),
        "max_health": profile.body.max_health,
        "group": enemy._group,
        "sight": (kind.sight_range, enemy.sight_angle, kind.eye_height, kind.sight_mask),
        "gradual": profile.awareness.gradual,
        "route": (*enemy._route, profile.patrol.mode),
        "brain": enemy._brain and enemy._brain.digest,
        "running": mind.running if mind else (),
        "state": enemy._state,
        "reason": mind and mind.reason,
        "since": mind and mind.since,
        "order": enemy._order,
        "commanded": enemy._commanded or not enemy._brain_enabled,
        "status": enemy.move_status.value,
        "attacking": enemy._swing is not None,
        "stunned_until": enemy._stunned_until,
        "visible": [body._id for body in enemy.visible],
    }


def in_depth(enemy: Enemy) -> Facts:
    """What takes longer to find: its way, its notes, and its account of what it senses."""
    world = enemy._world
    corners = [enemy._place(), *world._crowd.corners(enemy._slot)] if enemy._order else []
    notes = list(enemy._blackboard.items())[:_MOST_NOTES]
    return {
        "path": [round(part / PATH_STEP) for each in corners[:_MOST_CORNERS] for part in each],
        "blackboard": [(str(key), _brief(value)) for key, value in notes],
        "explained": [str(enemy.explain(each)) for each in _of_interest(enemy)],
        "explained_at": world._clock.tick,
    }


def of_event(event: Event, units_per_metre: float) -> tuple[str, Facts]:
    """Its class's name and its fields, with ``{"id": n}`` for a handle."""
    # Rounded to a power of two, a point's numbers end in zero bits, which compress to nothing.
    fields, step = {}, 2.0 ** (min(math.floor(math.log2(units_per_metre)), 0) - _EVENT_BITS)
    for field in dataclasses.fields(event):
        value = getattr(event, field.name)
        if type(value) is tuple:
            value = [round(part / step) * step for part in value]
        elif field.name == "loudness":
            value = round(value * 2**_EVENT_BITS) / 2**_EVENT_BITS
        fields[field.name] = {"id": value.id} if isinstance(value, Handle) else value
    return type(event).__name__, fields


def name_of(thing: Handle) -> str:
    """A word for its kind."""
    if isinstance(thing, Enemy):
        return thing._profile.name
    return thing._team if isinstance(thing, Target) else type(thing).__name__.lower()


def _of_interest(enemy: Enemy) -> list[Body]:
    """Whom it is after, and the nearest of the targets."""
    here, targets = enemy._place(), list(enemy._world._roster.targets.values())
    if len(targets) > _MOST_EXPLAINED:
        targets.sort(key=lambda each: math.dist(each._place(), here))
    quarry = enemy.target
    return list(dict.fromkeys([quarry, *targets] if quarry else targets))[:_MOST_EXPLAINED]


def _of_body(body: Enemy | Target) -> Facts:
    return {
        "name": name_of(body),
        "team": body._team,
        "alive": body._alive,
        "health": body._health,
        "radius": body._radius,
        "height": body._height,
    }


def _brief(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.5g}"
    if type(value) is tuple and len(value) <= 3 and all(type(each) is float for each in value):
        return f"({', '.join(map(_brief, value))})"
    return _BRIEF.repr(value)
