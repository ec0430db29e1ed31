"""A chaser on screen. Lurker's ``activity`` says what to show it doing."""

from __future__ import annotations

import math
from typing import NamedTuple

from panda3d import core

import lurker
from tripod_attack._art import martians as models
from tripod_attack._art.stance import FEET, Surroundings
from tripod_attack._rules.doors import BLOW_EVERY
from tripod_attack._rules.game import Game
from tripod_attack._rules.player import bearing, direction, swing
from tripod_attack._view import effects
from tripod_attack._view.assets import Node
from tripod_attack._view.lighting import Lamp
from tripod_attack._view.puppets import Parts, Vector, easing
from tripod_attack._village.plan import Point, blend, point

_STRIDE = 2.2  # metres to a cycle of its legs
_AT_THE_DOOR = 1.8
_LANDED = 0.2


class Pose(NamedTuple):
    """``lift`` is off the ground, ``rear`` degrees, and ``claws`` how far its forelegs are up."""

    height: float = 0.85
    lift: float = 0.0
    rear: float = 0.0
    claws: float = 0.0
    glare: float = 0.0


_POSES = {
    "wind_up": Pose(0.95, rear=24, claws=1, glare=1),
    "dash": Pose(0.8, lift=0.65, rear=6, claws=0.7, glare=1),
    "jump": Pose(0.7, rear=25, claws=0.7),
    "fall": Pose(0.9, rear=-15, claws=0.3),
    "recover": Pose(0.6, rear=-9, glare=-0.4),
    "stunned": Pose(0.5, rear=-14, glare=-0.6),
    "dead": Pose(0.25, glare=-1),
}


class Chaser:
    """It scuttles on six blades. Before it leaps it rears, and its eyes flare."""

    def __init__(self, parts: Parts, parent: Node, enemy: lurker.Enemy) -> None:
        self.enemy, self.root = enemy, parent.attach_new_node("chaser")
        self._trunk = self.root.attach_new_node("trunk")
        self._body = parts.chaser.copy_to(self._trunk)
        self._glare = effects.halo(parts.assets, 0.4, at=models.CHASER_EYE)
        self._glare.reparent_to(self._body)
        self._legs = [[blade.copy_to(self.root) for blade in parts.blades] for _ in FEET]
        self._gait, self._turn, self._pose = 0.0, bearing((0, 0), enemy.facing), Pose()

    def update(self, game: Game, dt: float, eye: Point) -> Lamp | None:
        """Follow the enemy for one frame, and return the light that it gives."""
        enemy, (x, y, z) = self.enemy, self.enemy.position
        speed = math.hypot(*enemy.velocity[:2]) * (enemy.activity in ("walk", "run"))
        self._gait += speed * dt * math.tau / _STRIDE
        self._turn += swing(self._turn, bearing((0, 0), enemy.facing)) * easing(dt, 14)
        wanted = self._wanted(game)
        # A leap may last a tenth of a second, so it springs at once and is slow to come down.
        rate = 40 if wanted.lift else 4 if self._pose.lift > _LANDED else 13
        share, pairs = easing(dt, rate), zip(self._pose, wanted, strict=True)
        pose = self._pose = Pose(*(old + (new - old) * share for old, new in pairs))
        others = [point(each.position) for each in game.martians.chasers if each is not enemy]
        around = Surroundings(game.world, (x, y, z), self._turn, others, game.player.at)
        forward, hunch = around.trunk()
        height = (
            pose.height + 0.05 * math.sin(self._gait * 2) + 0.02 * math.sin(game.world.time * 5)
        )
        self.root.set_pos_hpr((x, y, z + pose.lift), (self._turn, 0, 0))
        self._trunk.set_pos_hpr_scale((0, forward, height), (0, 0, 0), (1, hunch, 1))
        self._body.set_hpr(0, pose.rear - speed * 0.6, 3 * math.sin(self._gait))
        for index, (right, ahead) in enumerate(FEET):
            hip = self.root.get_relative_point(self._body, (right * 0.22, ahead * 0.35, 0))
            self._step(index, hip, around, min(speed / 3, 1.0))
        red, hot = (0.5, 0.03, 0.02), (1.5, 0.85, 0.3)
        self._glare.set_color_scale(*(max(0.0, part) for part in blend(red, hot, pose.glare)), 1)
        if not enemy.alive:
            self._glare.hide()
            return None
        at = point(self.root.get_parent().get_relative_point(self._trunk, (0, 0.4, 0.3)))
        colour = blend((1.5, 0.2, 0.1), (3.6, 1.9, 0.7), max(pose.glare, 0.0))
        return Lamp(at, direction(self._turn, -25), 170, 6.0, colour)

    def _wanted(self, game: Game) -> Pose:
        at = self.enemy.position
        if any(math.dist(way.middle, at) < _AT_THE_DOOR for way in game.doors.battered):
            drawn = game.world.time % BLOW_EVERY / BLOW_EVERY
            return Pose(0.95, rear=30 * drawn, claws=drawn)
        return _POSES.get(self.enemy.activity, Pose())

    def _step(self, index: int, hip: Vector, around: Surroundings, stride: float) -> None:
        """Each knee is over the line from hip to foot, so a leg is clear if its foot is."""
        right, ahead = FEET[index]
        phase = self._gait + math.pi * (index % 2 + index // 2)
        ahead += 0.45 * math.sin(phase) * stride
        up = 0.3 * max(0.0, math.cos(phase)) * stride
        claws = self._pose.claws * (index < 2)
        foot = core.Point3(*around.foothold(right, ahead + 0.3 * claws), up + 1.35 * claws)
        knee = hip + (foot - hip) * 0.6
        knee.z = hip.z + 0.5 + 0.45 * claws
        for limb, start, end in zip(self._legs[index], (hip, knee), (knee, foot), strict=True):
            limb.set_pos(start)
            limb.look_at(self.root, end, core.Vec3(right, ahead, 1))
            limb.set_sy(max((end - start).length(), 0.01))
