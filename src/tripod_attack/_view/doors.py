"""The doors on screen: two leaves each, which swing, shake under blows, and fall in."""

from __future__ import annotations

import math

import numpy as np

from tripod_attack._art.props import door_leaf
from tripod_attack._art.scenery import baked_light
from tripod_attack._rules.doors import BLOW_EVERY
from tripod_attack._rules.game import Game
from tripod_attack._rules.player import bearing
from tripod_attack._view.assets import Assets, Node
from tripod_attack._view.widgets import set_visible
from tripod_attack._village.openings import Doorway
from tripod_attack._village.plan import Point
from tripod_attack._village.village import village

_WIDE_OPEN = 172.0  # degrees: nearly flat against the wall, and out of everybody's way
_SWING_SECONDS = 0.35
_BURST = 2.0  # times as fast as a swing, or the chaser would be through before the door was down
_PROUD = 0.07  # of the wall, to clear its timbers


class Door:
    """One doorway's leaves. They are modelled when the camera first comes near."""

    def __init__(self, assets: Assets, parent: Node, doorway: Doorway) -> None:
        self._assets, self._parent, self._doorway = assets, parent, doorway
        self._width = round(math.dist(doorway.a, doorway.b) / 2, 3)
        # Its x runs from post a to post b, and its y points indoors.
        self._root = parent.attach_new_node("door")
        self._root.set_pos_hpr(doorway.middle, (bearing(doorway.a, doorway.b) + 90, 0, 0))
        self._leaves: dict[int, Node] = {}
        self._open = self._fallen = 0.0
        self._falls = 1  # indoors, or -1 for outdoors

    def update(self, game: Game, dt: float, eye: Point) -> None:
        """Follow Lurker's door for one frame."""
        near = math.dist(eye, self._doorway.middle) < self._assets.quality.middle
        set_visible(self._root, near)
        if not near:
            return
        door, most = game.doors.whole.get(self._doorway), dt / _SWING_SECONDS
        if not self._leaves:
            self._leaves, most = {side: self._leaf(side) for side in (-1, 1)}, 1.0
        wanted, shaken = float(bool(door and door.open)), bool(door and door.opening)
        if (self._open, self._fallen) == (wanted, door is None) and not (shaken or most == 1):
            return
        self._open += min(max(wanted - self._open, -most), most)
        self._fallen = min(self._fallen + _BURST * most * (door is None), 1.0)
        if shaken and (places := [each.position for each in game.martians.chasers]):
            nearest = min(places, key=lambda at: math.dist(at, self._doorway.middle))
            self._falls = -1 if self._root.get_relative_point(self._parent, nearest).y > 0 else 1
        jolt = 9 * math.exp(-7 * (game.world.time % BLOW_EVERY)) * shaken
        for side, leaf in self._leaves.items():
            turn = side * (_WIDE_OPEN * self._open - jolt * self._falls + 12 * self._fallen)
            at = side * self._width, -_PROUD, 0.08 * self._fallen
            leaf.set_pos_hpr(at, (turn, -self._falls * (88.5 + side) * self._fallen, 0))

    def _leaf(self, side: int) -> Node:
        """Hinged at the origin. It is lit once, as it is when shut."""
        leaf = door_leaf(self._width, self._doorway.height).at(-side * self._width / 2, 0, 0)
        placed = leaf.at(side * self._width, -_PROUD, 0).turned(self._root.get_h())
        node = self._root.attach_new_node("leaf")
        for mesh, there in zip(leaf.meshes, placed.at(*self._doorway.middle).meshes, strict=True):
            fire = baked_light(village(), there.points, there.normals)[:, 0]
            light = np.stack([fire, np.full_like(fire, 0.85)], axis=1)
            self._assets.surface(mesh, light).reparent_to(node)
        return node
