"""A bot that plays as the notes advise."""

from __future__ import annotations

import math

import numpy as np

import lurker
from tripod_attack._bots.errands import Bot
from tripod_attack._rules.game import Game
from tripod_attack._rules.player import Controls, bearing, direction, swing
from tripod_attack._village.plan import Point, point, spaced
from tripod_attack._village.village import village

_THINK = 0.25
_EARSHOT, _EYESHOT = 18.0, 40.0
_PATIENCE = 25.0  # seconds of being held up, after which it takes more of a chance
_FLIGHT, _DUCK = 32.0, 5.0  # how far it goes to hide once seen, and once suspected
_LOOMING, _BERTH = 4.0, 0.6  # how near a machine comes before it crawls aside, and how far
_SIDESTEPS = (0, 35, -35, 70, -70, 110, -110, 150, -150)


class CarefulBot(Bot):
    """Keeps its torch off, goes round beams, crawls when one is near, and hides when it is seen.

    It knows only what a player would: the machines that it can see or hear, and its display.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        ferns = (prop for prop in village().props if prop.kind == "bracken")
        spots = (village().ground.under(prop.x, prop.y) for prop in ferns)
        self._hides = [spot for spot in spots if self._map.contains(spot)]
        self._scouts: list[lurker.Enemy] = []
        self._chasers: list[lurker.Enemy] = []
        self._hide: Point | None = None
        self._sidestep: float | None = 0.0
        self._thought_at = self._seen_at = self._hid_at = self._bold_until = -99.0
        self._held_up = self._meter = 0.0
        self._glimpsed = self._hunted = False

    def controls(self, dt: float) -> Controls:
        """What it does in this frame."""
        now = self.game.world.time
        if now >= self._thought_at + _THINK:
            self._thought_at = now
            self._look_about()
        rested = self.player.stamina > 0.9
        if rested and not (self._hide or self._chasers) and (throw := self.throw_cell(dt)):
            if throw.throw:
                self._take_fright(_FLIGHT)
                self._seen_at = now + 2  # she will cry out when it lands
            return throw
        if self._hide is None:
            return self._warily(self.run_errand(dt))
        if (left := math.dist(self._hide[:2], self.player.at[:2])) < 1:
            return self._lie_low(dt)
        # Running is loud, and whatever hears it comes to the last place where it did.
        since = now - self._seen_at
        if since < 1.2 or (since < 4 and left > 9):
            return self.walk_to(self._hide, dt)._replace(sprint=True)
        controls = self.walk_to(self._hide, dt)
        if left > 8:
            return self._warily(controls)
        return controls._replace(crouch=self._nearest(self._scouts + self._chasers) < 10)

    def _warily(self, controls: Controls) -> Controls:
        """The same walk, but round the beams, and crawling within earshot."""
        ahead = controls.heading - math.degrees(math.atan2(controls.right, controls.forward))
        if self._thought_at == self.game.world.time:
            self._sidestep = self._safest_way(ahead)
            self._held_up = max(0.0, self._held_up + _THINK * (-1 if self._sidestep == 0 else 1))
        if self._sidestep is None:
            return controls._replace(forward=0, right=0, crouch=True, jump=False)
        crouch = self._nearest(self._scouts + self._chasers) < 10 or self._glimpsed
        off = math.radians(swing(controls.heading, ahead + self._sidestep))
        return controls._replace(forward=math.cos(off), right=-math.sin(off), crouch=crouch)

    def _nearest(self, enemies: list[lurker.Enemy]) -> float:
        return min((math.dist(each.position, self.player.at) for each in enemies), default=math.inf)

    def _evident(self, enemy: lurker.Enemy) -> bool:
        gap = math.dist(enemy.position, self.player.at)
        line = self.game.world.line_of_sight
        return gap < _EARSHOT or (gap < _EYESHOT and line(self.player.eye, enemy.eye))

    def _look_about(self) -> None:
        martians, now = self.game.martians, self.game.world.time
        self._scouts = [each for each in martians.scouts if self._evident(each)]
        self._chasers = [each for each in martians.chasers if self._evident(each)]
        meter = max(martians.notice(each) for each in self.game.world.enemies)
        self._glimpsed, self._meter = meter > self._meter, meter
        amber = [each for each in self._scouts if each.last_known]
        released, self._hunted = martians.hunting and not self._hunted, martians.hunting
        if meter >= 1 or (released and now > self._seen_at + 6):
            arrived = self._hide and math.dist(self._hide, self.player.at) < 2
            if arrived or now > self._seen_at + 6:
                self._take_fright(_FLIGHT)
            self._seen_at = now
        elif self._hide is None:
            bold = now < self._bold_until
            if not bold and (self._nearest(amber) < 22 or self._nearest(self._chasers) < 25):
                self._take_fright(_DUCK)
        elif now > max(self._hid_at, self._seen_at) + _PATIENCE * (4 if self._chasers else 2):
            self._hide, self._bold_until = None, now + _PATIENCE
        elif not (martians.hunting or self._chasers):
            clear = self._nearest(amber) > 24 and self._nearest(self._scouts) > 12
            if clear and now > self._seen_at + 8:
                self._hide = None

    def _take_fright(self, distance: float) -> None:
        """Make for bracken about so far from here, and not past anything that hunts."""
        at, mother = self.player.at, self.game.martians.mother
        threats = [each.position for each in (mother, *self._scouts, *self._chasers)]

        def drawback(hide: Point) -> float:
            way = np.array([at, *self.way_to(hide), hide])
            length = float(np.linalg.norm(np.diff(way, axis=0), axis=1).sum())
            passed = spaced(way, 4)[1:, None] - threats
            crowding = np.maximum(0, 18 - np.linalg.norm(passed, axis=2)).sum() / 3
            gassed = village().in_gas(hide) and not self.player.mask
            near_her = max(0.0, 50 - math.dist(hide, threats[0]))
            return float(abs(length - distance) + crowding + near_her / 2 + 999 * gassed)

        near = sorted(self._hides, key=lambda hide: abs(math.dist(hide, at) - distance))[:12]
        self._hide, self._hid_at = min(near, key=drawback), self.game.world.time

    def _lie_low(self, dt: float) -> Controls:
        """Keep still, throw a stone past anything that comes close, and let nothing bump it."""
        at = self.player.at
        if (aside := self._out_of_the_way()) is not None:
            off = math.radians(swing(self.player.heading, aside))
            crawl = Controls(heading=self.player.heading, crouch=True)
            return crawl._replace(forward=math.cos(off), right=-math.sin(off))
        near = [each for each in self._chasers + self._scouts if math.dist(each.position, at) < 7]
        if near and self.game.ready("stone"):
            heading = bearing(at, near[0].position)
            throw = self.aimed(heading, 8)
            controls = self.look(heading, 8, dt)._replace(throw="stone" if throw else None)
            return controls._replace(crouch=True)
        return Controls(heading=self.player.heading, crouch=True)

    def _out_of_the_way(self) -> float | None:
        """The heading to crawl on, if a machine is about to walk into it."""
        at = self.player.at
        for enemy in self._scouts + self._chasers:
            going, away = bearing((0, 0), enemy.velocity), math.dist(enemy.position, at)
            off = swing(going, bearing(enemy.position, at))
            berth = away * math.sin(math.radians(min(abs(off), 90)))
            if any(enemy.velocity) and away < _LOOMING and berth < enemy.radius + _BERTH:
                return going + math.copysign(90, off)
        return None

    def _danger(self, at: Point, seconds: float) -> float:
        """How likely it is to be noticed at a place, once the machines have moved on a little."""
        chest, danger = (at[0], at[1], at[2] + 0.8), 0.0
        mother, lit = self.game.martians.mother, self.game.world.light_at(chest)
        wary = [*self._scouts, *self._chasers] + [mother] * (not self.game.ready("cell"))
        for enemy in wary:
            eye = point([a + v * seconds for a, v in zip(enemy.eye, enemy.velocity, strict=True)])
            gap = math.dist(eye[:2], at[:2])
            off = abs(swing(bearing((0, 0), enemy.facing), bearing(eye, at)))
            if enemy in self._scouts:
                risk = max((1.25 - gap / 17) * min(1.0, 2.3 - off / 34), 1 - gap / 8)
                risk = max(risk, 0.5 * (1.1 - gap / (5 + 25 * lit)) * (off < 75))
            else:
                risk = 1.2 - gap / (24 + 18 * lit if enemy is mother else 11 + 15 * lit)
            if risk > 0 and self.game.world.line_of_sight(enemy.eye, chest):
                danger += risk * (1 + 4 * self.game.martians.notice(enemy))
        return danger

    def _safest_way(self, ahead: float) -> float | None:
        """The turn from its way that best trades progress against danger, or None to keep still."""
        (x, y, z), world = self.player.at, self.game.world
        caution = 6.0 / (1 + (self._held_up / _PATIENCE) ** 3)
        scores: dict[float | None, float] = {}
        for turn in _SIDESTEPS:
            dx, dy, _ = direction(ahead + turn)
            step = x + dx * 3, y + dy * 3
            rise = village().ground.height(*step) - village().ground.height(x, y)
            if turn and world.raycast((x, y, z + 0.6), (*step, z + rise + 0.6), bodies=False):
                continue
            danger = self._danger((*step, z + rise), 1.0)
            if not turn and not danger:
                return 0.0
            scores[turn] = math.cos(math.radians(turn)) - caution * danger
        scores[None] = -caution * self._danger((x, y, z), 1.0)
        return max(scores, key=scores.__getitem__)
