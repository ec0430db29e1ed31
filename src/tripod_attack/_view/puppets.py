"""The Martians on screen. Each follows one of Lurker's enemies, and adds only show."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from panda3d import core

import lurker
from tripod_attack._art import martians as models
from tripod_attack._rules.game import Game
from tripod_attack._rules.martians import BEAM_ANGLE, FALL_SECONDS
from tripod_attack._rules.player import bearing, direction, elevation, swing
from tripod_attack._rules.profiles import HOOD_HEIGHT, SCOUT
from tripod_attack._view import effects
from tripod_attack._view.assets import Assets, Node
from tripod_attack._view.effects import Sprite
from tripod_attack._view.lighting import Lamp
from tripod_attack._view.widgets import set_visible
from tripod_attack._village.plan import Point, blend, point
from tripod_attack._village.slabs import Colour, Flame
from tripod_attack._village.village import village

Vector = Any
WHITE: Colour = (0.8, 0.92, 1.0)
AMBER: Colour = (1.0, 0.62, 0.15)
RED: Colour = (1.0, 0.09, 0.05)
_UP = core.Vec3(0, 0, 1)


def _heading(enemy: lurker.Enemy) -> float:
    return bearing((0, 0), enemy.facing)


def easing(dt: float, rate: float) -> float:
    """The share of the way to its goal that something smoothed goes in a frame."""
    return 1 - math.exp(-dt * rate)


class Parts(NamedTuple):
    """The models that there are many of, built once and copied."""

    assets: Assets
    scout: Node
    feelers: Node
    chaser: Node
    blades: tuple[Node, Node]

    @classmethod
    def build(cls, assets: Assets) -> Parts:
        """Model them."""
        scout, chaser = assets.machine(models.scout_body()), assets.machine(models.chaser_body())
        feelers = assets.machine(models.tentacles(5, 0.22, 1.2, 0.045), "WRITHE")
        upper, lower = models.blade(last=False), models.blade(last=True)
        return cls(assets, scout, feelers, chaser, (assets.machine(upper), assets.machine(lower)))


class Leg:
    """Two limbs and a knee, bent to join a hip to a foot."""

    def __init__(
        self, parent: Node, limbs: tuple[Node, Node], lengths: tuple[float, float]
    ) -> None:
        self._upper, self._lower = (limb.copy_to(parent) for limb in limbs)
        self._lengths = lengths

    def reach(self, hip: Vector, foot: Vector, bend: Vector) -> None:
        """Put the knee on the side of ``bend``."""
        (upper, lower), way = self._lengths, foot - hip
        span = min(max(way.length(), abs(upper - lower) + 0.01), upper + lower - 0.01)
        way.normalize()
        along = (upper**2 - lower**2 + span**2) / (2 * span)
        aside = (bend - way * bend.dot(way)).normalized()
        knee = hip + way * along + aside * math.sqrt(upper**2 - along**2)
        for limb, start, end in ((self._upper, hip, knee), (self._lower, knee, foot)):
            limb.set_pos(start)
            limb.look_at(core.Point3(end), aside)


class Searchlight:
    """A lamp's glare, its shaft in the fog, and the light that it throws."""

    def __init__(self, assets: Assets, parent: Node, glare: float) -> None:
        self._shaft, self._glare = effects.beam(assets), effects.halo(assets, glare)
        self.root = parent.attach_new_node("searchlight")
        for node in (self._shaft, self._glare):
            node.reparent_to(self.root)

    def shine(self, lamp: Lamp, eye: Point, *, shaft: float, power: float) -> Lamp:
        """Show a lamp, and return it with its colour raised to ``power``."""
        at, aim = core.Point3(*lamp.at), core.Vec3(*lamp.aim)
        self.root.set_pos(at)
        self.root.look_at(at + aim)
        radius = lamp.reach * math.tan(math.radians(lamp.angle / 2)) * 0.8
        self._shaft.set_scale(radius, lamp.reach, radius)
        self._shaft.set_color_scale(*(part * shaft for part in lamp.colour), 1)
        dazzle = max(0.0, aim.dot((core.Point3(*eye) - at).normalized())) ** 4
        self._glare.set_color_scale(*(part * (0.4 + 1.1 * dazzle) for part in lamp.colour), 1)
        return lamp._replace(
            colour=point([part * power for part in lamp.colour]), reach=lamp.reach * 1.5
        )


class Scout:
    """It bobs, leans into its travel, and points its beam where it is really looking."""

    def __init__(self, parts: Parts, parent: Node, enemy: lurker.Enemy) -> None:
        self.enemy, self.root = enemy, parent.attach_new_node("scout")
        self._body = parts.scout.copy_to(self.root)
        parts.feelers.copy_to(self._body).set_z(-0.25)
        self._light = Searchlight(parts.assets, self.root, 1.9)
        self._colour, self._pitch, self._reach = WHITE, -15.0, 15.0
        self._turn, self._roll = _heading(enemy), 0.0

    def update(self, game: Game, dt: float, eye: Point) -> Lamp | None:
        """Follow the enemy for one frame, and return the light that it gives."""
        enemy, (x, y, z) = self.enemy, self.enemy.eye
        if not (enemy.alive and enemy.searchlight and (beam := enemy.searchlight.direction)):
            self._roll += (35 - self._roll) * easing(dt, 3)
            self._body.set_pos_hpr((x, y, z - 0.15), (self._turn, 0, self._roll))
            self._light.root.hide()
            return None
        notice = game.martians.notice(enemy)
        curious = notice > 0.05 or enemy.last_known
        colour = RED if notice >= 1 else blend(AMBER, RED, notice) if curious else WHITE
        self._colour = blend(self._colour, colour, easing(dt, 7))
        self._pitch += (elevation((0, 0, 0), beam) - self._pitch) * easing(dt, 5)
        self._turn += swing(self._turn, bearing((0, 0), beam)) * easing(dt, 12)
        beat = game.world.time * 1.9 + enemy.id
        lean = 7 * math.sin(beat * 0.6)
        self._body.set_pos_hpr(
            (x, y, z + 0.08 * math.sin(beat)), (self._turn, self._pitch / 2, lean)
        )
        at = point(self.root.get_relative_point(self._body, models.SCOUT_EYE))
        aim, reach = direction(self._turn, self._pitch), SCOUT.searchlight.range * 0.9
        far = [
            start + way * reach for start, way in zip(at, direction(self._turn, -4), strict=True)
        ]
        if hit := game.world.raycast(at, far, bodies=False):
            reach = max(math.dist(at, hit.point), 2.0)  # so that it does not shine through a house
        self._reach += (reach - self._reach) * easing(dt, 10)
        lamp = Lamp(at, aim, SCOUT.searchlight.angle, self._reach, self._colour)
        return self._light.shine(lamp, eye, shaft=0.5, power=11)._replace(angle=64)


class Mother:
    """A hood on three legs, with a searchlight, a heat ray, and wounds that show."""

    _THIGH, _SHIN, _NECK = 9.0, 17.0, 3.6

    def __init__(self, assets: Assets, parent: Node, enemy: lurker.Enemy) -> None:
        self.enemy, self.root = enemy, parent.attach_new_node("mother")
        self._hips = assets.machine(models.mother_hips())
        self._hips.reparent_to(self.root)
        assets.machine(models.tentacles(7, 1.6, 11, 0.2), "WRITHE").reparent_to(self._hips)
        effects.halo(assets, 5.0, (0.1, 0.5, 0.25, 0), (0, 0, -2.5)).reparent_to(self._hips)
        self._hood = assets.machine(models.mother_hood())
        self._hood.reparent_to(self._hips)
        self._hood.set_z(self._NECK)
        thigh, shin = models.limb(self._THIGH, 0.8), models.limb(self._SHIN, 0.62, last=True)
        limbs = assets.machine(thigh), assets.machine(shin)
        self._legs = [Leg(self.root, limbs, (self._THIGH, self._SHIN)) for _ in range(3)]
        self._light = Searchlight(assets, self.root, 8.0)
        self._charge = 0.0
        vents = [(x, -3.6, 4.2) for x in (-2.3, 2.3)] * 9
        steam = [Sprite(at, 1.2, (0.42, 0.47, 0.53, 0.55)) for at in vents]
        smoke = [Sprite((x / 2, 0, 2.5), 1.7, (0.035, 0.03, 0.03, 0.95)) for x, _, _ in vents]
        self._wounds = [
            effects.puffs(assets, steam, effects.STEAM),
            effects.puffs(assets, smoke, effects.STEAM._replace(rise=9, rate=0.22)),
            effects.fire(assets, Flame((0, 1, 1.5), 6, 0)),
        ]
        effects.fire(assets, Flame((2.2, 1.5, 1.6), 2.6, 0)).reparent_to(self._wounds[1])
        for node in self._wounds:
            node.reparent_to(self._hood)

    @property
    def eye(self) -> Point:
        """Where her light and her ray come from."""
        return point(self.root.get_relative_point(self._hood, models.MOTHER_EYE))

    def update(self, game: Game, dt: float, eye: Point) -> Lamp | None:
        """Follow the enemy for one frame, and return the light that she gives."""
        invasion, now = game.state.invasion, game.world.time
        for count, node in enumerate(self._wounds):
            set_visible(node, invasion.wounds > count)
        x, y, z = self.enemy.position
        feet = [core.Vec3(*foot) for foot in invasion.stride.feet]
        hips = core.Vec3(x, y, z + HOOD_HEIGHT - self._NECK)
        if invasion.stride.goal is not None:  # her weight moves off the foot that is in the air
            lifted = math.sin(math.pi * invasion.stride.share) ** 2
            hips += (hips - feet[invasion.stride.leg]).normalized() * 0.7 * lifted
        reel = 9 * math.sin(now * 5) * self.enemy.stunned
        if invasion.fell_at is not None:
            hips, reel = self._toppled(game, hips, min((now - invasion.fell_at) / FALL_SECONDS, 1))
        self._hips.set_pos(hips)
        self._hips.set_r(self._hips.get_r() + (reel - self._hips.get_r()) * easing(dt, 8))
        for index, (leg, foot) in enumerate(zip(self._legs, feet, strict=True)):
            out = core.Vec3(*direction(index * 120))
            leg.reach(hips + out * 2.1, foot, out + _UP * 0.9)
        if invasion.fell_at is not None:
            self._light.root.hide()
            return Lamp(point(hips + _UP * 5), (0, 0, -1), 360, 34, (2.6, 0.9, 0.2))
        return self._search(game, dt, eye)

    def _toppled(self, game: Game, hips: Vector, share: float) -> tuple[Vector, float]:
        """She sways, buckles, and comes down towards the open green."""
        way = core.Vec3(-hips.x, -hips.y, 0).normalized()
        landing = hips + way * 12
        landing.z = village().ground.height(landing.x, landing.y) + 1.4
        shudder = 9 * math.sin(game.world.time * 8) * (1 - share)
        across = (landing - hips) * share**2
        return hips + core.Vec3(across.x, across.y, across.z * share), 62 * share**2 * (
            1 if way.x > 0 else -1
        ) + shudder

    def _search(self, game: Game, dt: float, eye: Point) -> Lamp:
        enemy, spot = self.enemy, core.Vec3(*game.state.invasion.gaze)
        look = spot - self._hips.get_pos() - _UP * self._NECK
        pitch = elevation((0, 0, 0), tuple(look))
        self._hood.set_hpr(bearing((0, 0), tuple(look)), pitch * 0.5, 0)
        self._charge += (enemy.attacking - self._charge) * easing(dt, 2.2 if enemy.attacking else 9)
        way = spot - core.Vec3(*self.eye)
        colour = blend(RED, (1.7, 1.0, 0.55), self._charge)
        lamp = Lamp(
            self.eye,
            point(way.normalized()),
            BEAM_ANGLE - 15 * self._charge,
            way.length() * 1.25,
            colour,
        )
        lit = self._light.shine(lamp, eye, shaft=0.8, power=13)
        return lit._replace(angle=lamp.angle * 1.35, reach=lamp.reach * 2)
