"""The gaze system: looking one way while moving another, and crouching."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lurker._jit import Columns, prepare, table, unchecked
from lurker.geometry._frame import Inner
from lurker.senses._tables import NOBODY
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Meta, Reader, Writer
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._body import Body
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.gaze import _turning
from lurker.simulation.systems.gaze._turning import Looker, note_facings, turn_to_look
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.thinking._system import ThinkingSystem

_CROUCHED = 0.6  # of its height, unless the profile says
_KERNELS = (note_facings, turn_to_look)
_STORED = ("x", "y", "z", "head", "pitch", "who", "mode", "aimed")


def crouched_height(body: Body) -> float:
    """How tall a body is when it crouches."""
    return min(body.crouch_height or _CROUCHED * body.height, body.height)


class GazeSystem(System):
    """Keeps a row for each enemy that is looking at something. It runs after every mover."""

    def __init__(self, core: Core, perception: PerceptionSystem, thinking: ThinkingSystem) -> None:
        self._core = core
        self._senses = perception.senses
        self._thinking = thinking
        self._lookers = table(Looker, 0)
        self._columns = Columns(self._lookers)
        self._rows: dict[EnemyState, int] = {}
        self._given_by: dict[EnemyState, int] = {}  # the node of its brain, if not the game
        self._crouching: dict[EnemyState, None] = {}
        self._ever_used = False

    def look_at(self, enemy: EnemyState, subject: BodyState | Inner | None) -> None:
        """Hold an enemy's gaze on a body or a place, or with None let it go."""
        self._given_by.pop(enemy, None)
        if subject is None and enemy not in self._rows:
            return
        row, rows = self._row_of(enemy), self._columns
        who = subject.slot if isinstance(subject, BodyState) else NOBODY
        rows.aimed[row] &= who != NOBODY and who == rows.who[row]
        rows.who[row], rows.mode[row] = who, _mode(enemy, subject)
        if isinstance(subject, tuple):
            (rows.x[row], rows.y[row], rows.z[row]), rows.aimed[row] = subject, True
        if subject is not None and self._core.schedule.thinker is enemy:
            instance = self._thinking.head(enemy).instance
            assert instance is not None
            self._given_by[enemy] = instance.current.index

    def pitch(self, enemy: EnemyState) -> float:
        """How far up it looks, in radians."""
        return float(self._columns.pitch[self._rows[enemy]]) if enemy in self._rows else 0.0

    def pitched(self, enemy: EnemyState, x: float, y: float) -> Inner:
        """A level unit vector, tilted as its gaze is."""
        pitch = self.pitch(enemy)
        return x * math.cos(pitch), y * math.cos(pitch), math.sin(pitch)

    def crouching(self, enemy: EnemyState) -> bool:
        """Whether it crouches."""
        return enemy in self._crouching

    def crouch(self, enemy: EnemyState, crouching: bool) -> None:
        """Lower or raise its body and its eye. Its mesh stays that of its full height."""
        body = enemy.profile.body
        self._crouching.pop(enemy, None)
        enemy.height = body.height
        if crouching:
            self._crouching[enemy] = None
            enemy.height = crouched_height(body)
        self._core.space.poses.height[enemy.slot] = enemy.height
        self._senses.scene.parameters["eye_height"][enemy.slot] = enemy.eye_height()

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return _KERNELS if feature == "looks" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        return _KERNELS if profile.movement.head_turn or profile.attacks else ()

    def think(self, tick: int) -> None:
        """A look that an action gave ends with that action."""
        if not self._rows:
            return
        for enemy in self._thinking.woken if self._given_by else ():
            if enemy in self._given_by:
                instance = self._thinking.head(enemy).instance
                if instance is None or self._given_by[enemy] not in instance.records:
                    self.look_at(enemy, None)
        unchecked(note_facings)(self._senses.scene, self._lookers[: len(self._rows)])

    def move(self, tick: int) -> None:
        for enemy in self._crouching:  # A mover that takes it on sets its full height.
            self._core.space.poses.height[enemy.slot] = enemy.height
        if not self._rows:
            return
        lookers = self._lookers[: len(self._rows)]
        for enemy, row in self._rows.items():
            self._columns.held[row] = tick < enemy.stunned_until
        unchecked(turn_to_look)(self._senses.scene, lookers, bool(self._core.frame.up))
        done = (
            (lookers["mode"] == _turning.AT_EASE) & (lookers["head"] == 0) & (lookers["pitch"] == 0)
        )
        for enemy in self._core.roster.enemies_at(lookers["slot"][done].tolist()):
            self._drop(enemy)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy in self._crouching:
            self.crouch(enemy, True)
        if (row := self._rows.get(enemy)) is not None:
            self._fit(enemy, row)
            if other := self._core.roster.body_at(self._columns.who[row]):
                self._columns.mode[row] = _mode(enemy, other)

    def on_team_changed(self, enemy: EnemyState) -> None:
        for looker in self._looking_at(enemy):
            self._columns.mode[self._rows[looker]] = _mode(looker, enemy)

    def on_death(self, body: BodyState) -> None:
        for looker in self._looking_at(body):
            self.look_at(looker, None)
        if isinstance(body, EnemyState) and body in self._rows:
            self._drop(body)

    def on_remove(self, body: BodyState) -> None:
        self.on_death(body)
        if isinstance(body, EnemyState):
            self._crouching.pop(body, None)

    def is_unused(self) -> bool:
        return not (self._crouching or self._rows)

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        data: Meta = {"crouching": True} if body in self._crouching else {}
        if isinstance(body, EnemyState) and (row := self._rows.get(body)) is not None:
            data["look"] = {name: self._lookers[name].item(row) for name in _STORED}
            data["look"]["given_by"] = self._given_by.get(body)
        return data

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if not isinstance(body, EnemyState):
            return
        if data.get("crouching"):
            self.crouch(body, True)
        if "look" in data:
            row = self._row_of(body)
            for name in _STORED:
                self._lookers[name][row] = data["look"][name]
            if data["look"]["given_by"] is not None:
                self._given_by[body] = data["look"]["given_by"]
            self._fit(body, row)

    def snapshot_motion(self) -> Facts:
        """How far each turned head is from its body's facing, in whole degrees."""
        heads: Any = self._columns.head
        turned = [
            (it.id, turn)
            for it, row in self._rows.items()
            if (turn := round(math.degrees(heads[row])))
        ]
        return {"heads": sorted(turned)} if self._ever_used else {}

    def _looking_at(self, body: BodyState) -> list[EnemyState]:
        lookers = self._lookers[: len(self._rows)]
        slots = lookers["slot"][lookers["who"] == body.slot].tolist() if self._rows else ()
        return self._core.roster.enemies_at(slots)

    def _row_of(self, enemy: EnemyState) -> int:
        if enemy not in self._rows:
            if not self._ever_used:
                prepare(*_KERNELS)
                self._ever_used = True
            row = self._rows[enemy] = len(self._rows)
            if row == len(self._lookers):
                self._lookers = np.append(self._lookers, table(Looker, row + 8))  # type: ignore[assignment]
                self._columns = Columns(self._lookers)
            self._lookers[row : row + 1] = 0
            x, y = enemy.heading()
            rows = self._columns
            rows.slot[row], rows.who[row], rows.facing[row] = enemy.slot, NOBODY, math.atan2(y, x)
            self._fit(enemy, row)
        return self._rows[enemy]

    def _fit(self, enemy: EnemyState, row: int) -> None:
        """Write what follows from its profile, and what sight needs."""
        rows, movement, senses = (
            self._columns,
            enemy.profile.movement,
            self._senses.scene.parameters,
        )
        rows.neck[row] = neck = math.radians(movement.head_turn)
        rows.step[row] = math.radians(movement.turn_speed) / self._core.clock.rate
        if self._core.frame.side:  # It faces left or right, and nothing in between.
            rows.step[row], rows.neck[row], neck = math.tau, 0.0, 0.0
        rows.head[row] = head = min(max(rows.head[row], -neck), neck)
        senses["head_cos"][enemy.slot], senses["head_sin"][enemy.slot] = (
            math.cos(head),
            math.sin(head),
        )
        senses["pitch"][enemy.slot] = rows.pitch[row]

    def _drop(self, enemy: EnemyState) -> None:
        """The last row takes its place."""
        row, last = self._rows.pop(enemy), len(self._rows)
        self._columns.head[row] = self._columns.pitch[row] = 0.0
        self._fit(enemy, row)
        self._given_by.pop(enemy, None)
        if row != last:
            self._lookers[row : row + 1] = self._lookers[last : last + 1]
            (moved,) = self._core.roster.enemies_at([self._columns.slot[row]])
            self._rows[moved] = row


def _mode(enemy: EnemyState, subject: BodyState | Inner | None) -> int:
    if isinstance(subject, BodyState):
        return _turning.AT_MEMORY if enemy.archetype.hunts(subject.team) else _turning.AT_FRIEND
    return _turning.AT_EASE if subject is None else _turning.AT_POINT
