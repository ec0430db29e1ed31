"""What any bot must do: follow the notes, fetch things, and throw cells."""

from __future__ import annotations

import math

from tripod_attack._rules.game import Game, Thing
from tripod_attack._rules.missiles import Fate, Missile, arc
from tripod_attack._rules.player import Controls, bearing, elevation, swing
from tripod_attack._village.plan import Point, point
from tripod_attack._village.village import village

TURN_SPEED = 540.0  # degrees a second, as with a quick wrist
THROWING_RANGE = 29.0
_REPLAN = 1.0


class Bot:
    """Runs its errands at a sprint, in the open, with its torch on: the reckless player."""

    def __init__(self, game: Game) -> None:
        self.game, self.player = game, game.player
        self._map = game.world.level.navmesh()
        self._corners: list[Point] = []
        self._goal: Point | None = None
        self._planned_at = self._stuck_for = 0.0
        self._was_at = game.player.at

    def controls(self, dt: float) -> Controls:
        """What it does in this frame."""
        controls = self.throw_cell(dt) or self.run_errand(dt)
        return controls._replace(sprint=True, torch=not self.player.torch)

    def errand(self) -> Thing | None:
        """The nearest thing that the notes tell of, leaving the gas until it has a mask."""
        game = self.game
        safe = [thing for thing in game.leads if self.player.mask or not village().in_gas(thing.at)]
        return min(safe, key=lambda thing: math.dist(thing.at, self.player.at), default=None)

    def run_errand(self, dt: float) -> Controls:
        """Go and get the next thing, or else go to the mother."""
        thing = self.errand()
        if thing is None:
            return self.walk_to(point(self.game.martians.mother.position), dt)
        if self.game.can_touch(thing.at, looking=False):
            eye = self.player.eye
            controls = self.look(bearing(eye, thing.at), elevation(eye, thing.at), dt)
            return controls._replace(use=self.game.within_reach in self.game.leads)
        return self.walk_to((thing.at[0], thing.at[1], thing.at[2] - 0.6), dt)

    def throw_cell(self, dt: float) -> Controls | None:
        """Aim by the dotted arc and throw, if she is near enough and there is a way through."""
        game, player, hood = self.game, self.player, self.game.martians.hood
        if not game.ready("cell") or math.dist(hood[:2], player.at[:2]) > THROWING_RANGE:
            return None
        heading = bearing(player.at, hood)
        for pitch in (42.0, 54.0, 32.0, 67.0):
            missile = Missile.thrown("cell", player.eye, heading, pitch)
            if arc(missile, game.world, hood)[1] is Fate.STRUCK_HER:
                controls = self.look(heading, pitch, dt)
                return controls._replace(throw="cell") if self.aimed(heading, pitch) else controls
        return None

    def aimed(self, heading: float, pitch: float) -> bool:
        """Whether it is already looking that way."""
        return abs(swing(self.player.heading, heading)) + abs(self.player.pitch - pitch) < 2

    def look(self, heading: float, pitch: float, dt: float) -> Controls:
        """Stand, and turn towards a direction."""
        most, player = TURN_SPEED * dt, self.player
        return Controls(
            heading=player.heading + min(max(swing(player.heading, heading), -most), most),
            pitch=player.pitch + min(max(pitch - player.pitch, -most), most),
        )

    def way_to(self, goal: Point) -> list[Point]:
        """The corners on the way to a place, as anyone who knew the village would go."""
        return [point(corner) for corner in self._map.path(self.player.at, goal).points[1:]]

    def walk_to(self, goal: Point, dt: float) -> Controls:
        """Walk one frame's worth of the way to a place."""
        at, now = self.player.at, self.game.world.time
        if (
            self._goal is None
            or math.dist(goal, self._goal) > 2
            or now > self._planned_at + _REPLAN
        ):
            self._corners, self._goal, self._planned_at = self.way_to(goal), goal, now
        close = 0.15 + self.player.speed * dt
        while self._corners and math.dist(at[:2], self._corners[0][:2]) < close:
            del self._corners[0]
        heading = bearing(at, self._corners[0] if self._corners else goal)
        moved, self._was_at = math.dist(at, self._was_at), at
        self._stuck_for = self._stuck_for + dt if moved < 0.4 * dt else 0.0
        controls = self.look(heading, 0.0, dt)
        # It strafes while it turns, and jumps and sidesteps if it has snagged on something.
        snagged = self._stuck_for > 0.7
        off = math.radians(
            swing(controls.heading, heading) + 75 * snagged * (1 if now % 6 < 3 else -1)
        )
        return controls._replace(
            forward=math.cos(off), right=-math.sin(off), jump=self._stuck_for > 1.5
        )
