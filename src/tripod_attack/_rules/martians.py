"""The enemies as the game runs them: her searchlight, her wounds, and what they sound like."""

from __future__ import annotations

import math

import msgspec

import lurker
from tripod_attack._rules import pacing
from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.difficulty import Difficulty
from tripod_attack._rules.peering import Peering, Round
from tripod_attack._rules.player import CRAWL, Player, bearing, direction
from tripod_attack._rules.profiles import HOOD_HEIGHT, SCOUT, profiles_for
from tripod_attack._rules.solids import solids
from tripod_attack._rules.stride import Stride
from tripod_attack._village import plan
from tripod_attack._village.plan import Point, blend, point
from tripod_attack._village.slabs import Slab
from tripod_attack._village.village import village

BEAM_ANGLE = 24.0
FALL_SECONDS = 4.2
_HORN_EVERY, _HORN_AT_MOST = 47.0, 12.0
_CAGE_HEIGHT = 13.0  # the chasers fall from here
_FOOT = 1.0
_RUN_UP = 2.5  # metres behind a runner, from which a chaser leaps
_SPARES_WITHIN = 8.0  # she does not fire while a chaser is this near you


class Invasion(msgspec.Struct):
    """What the game keeps about the Martians, beyond what Lurker does."""

    mother: int
    searchlight: int
    stride: Stride
    gaze: Point  # where her searchlight falls
    wounds: int = 0
    horn_at: float = 4.0 - _HORN_EVERY
    fell_at: float | None = None
    director: int | None = None
    rounds: dict[int, Round] = {}  # by scout

    @classmethod
    def land(cls, world: lurker.World, difficulty: Difficulty) -> Invasion:
        """Fill a new world with Martians."""
        ground, profiles = village().ground, profiles_for(difficulty)
        route = [ground.under(*spot) for spot in plan.MOTHER_ROUTE]
        mother = world.spawn(profiles["mother"], route[0], route=route, facing=(0, -1, 0))
        for home in plan.SCOUT_HOMES[: difficulty.scouts]:
            world.spawn(profiles["scout"], ground.under(*home, SCOUT.movement.fly_height))
        world.add_pool(
            profiles["chaser"],
            size=difficulty.chasers,
            home=mother,
            burst=difficulty.burst,
            interval=4.0,
            released_by=("scout", "mother"),
        )
        light = world.add_light(mother.eye, 70, direction=(0, -1, -1), angle=BEAM_ANGLE)
        x, y = plan.MOTHER_ROUTE[0]
        return cls(mother.id, light.id, Stride.standing(x, y), ground.under(x, y - 24))


class Martians:
    """Turns what Lurker's enemies do into the game's happenings."""

    def __init__(self, world: lurker.World, target: lurker.Target, invasion: Invasion) -> None:
        self._world, self._target, self._invasion = world, target, invasion
        self.mother: lurker.Enemy = world.find(invasion.mother)
        self.scouts = [enemy for enemy in world.enemies if enemy.profile.name == "scout"]
        self._searchlight: lurker.Light = world.find(invasion.searchlight)
        self._pool = world.pools[0]
        self._peering = Peering(world, invasion.rounds)

    def muster(self, difficulty: Difficulty) -> None:
        """Give every Martian its present profile, and the night its director."""
        profiles = profiles_for(difficulty)
        self._pool.profile = profiles["chaser"]
        for enemy in self._world.enemies:
            if enemy.alive and enemy.profile != profiles[enemy.profile.name]:
                enemy.profile = profile = profiles[enemy.profile.name]
                if profile.movement.flies:  # It used to walk, with its eye this high.
                    x, y, z = enemy.position
                    enemy.warp((x, y, z + profile.movement.fly_height))
        self._invasion.director = pacing.add_director(self._world, difficulty)

    @property
    def chasers(self) -> list[lurker.Enemy]:
        """Those that are out."""
        return self._pool.members

    @property
    def _director(self) -> lurker.Director:
        return self._world.directors[0]

    @property
    def hunting(self) -> bool:
        """Whether any chaser is still after the player."""
        return any(each.state not in ("return", "dead") for each in self.chasers)

    @property
    def hood(self) -> Point:
        """The middle of the mother's head."""
        x, y, z = self.mother.position
        return x, y, z + HOOD_HEIGHT

    def notice(self, enemy: lurker.Enemy) -> float:
        """How near an enemy is to being sure of the player, from 0 to 1."""
        if enemy.sees(self._target):
            return 1.0
        return min(enemy.awareness(self._target), 0.9) if enemy.profile.awareness.gradual else 0.0

    def keep_off_her_feet(self, player: Player, doors: list[Slab]) -> None:
        """Her feet are as solid as anything else."""
        x, y, z = player.at
        for foot in self._invasion.stride.feet:
            if 0 < (gap := math.dist((x, y), foot[:2])) < _FOOT and abs(foot[2] - z) < 2:
                step = min(_FOOT - gap, 0.25) / gap
                out = x + (x - foot[0]) * step, y + (y - foot[1]) * step
                player.at = *(solids().push_out(*out, z, player.height, doors) or (x, y)), z

    def wound(self, thrown_from: Point, fatal: int) -> None:
        """A cell has struck her. She reels and calls for help, or falls and all fall with her."""
        self._invasion.wounds += 1
        if self._invasion.wounds < fatal:
            self.mother.stun(4.0)
            self._pool.enabled |= self._director.phase == "relax"  # no rest survives this
            self._world.alert(thrown_from, radius=60)
            self._invasion.horn_at = -_HORN_EVERY
            return
        self._invasion.fell_at, self._pool.enabled = self._world.time, False
        for enemy in self._world.enemies:
            enemy.health = 0

    def gloat(self) -> None:
        """The chasers stand over the body for a while before they go home."""
        for chaser in self.chasers:
            chaser.stun(7.0)

    def follow(self, events: list[lurker.Event], dt: float, cues: list[Cue]) -> None:
        """Keep up with one step of the world."""
        invasion, mother, now = self._invasion, self.mother, self._world.time
        if invasion.fell_at is not None:
            if now - dt < invasion.fell_at + FALL_SECONDS <= now:
                cues.append(Cue(Cause.CRASH, point(mother.position)))
            return
        if foot := invasion.stride.advance(mother.position, mother.velocity, dt):
            cues.append(Cue(Cause.FOOTFALL, foot))
        self._sweep(dt)
        self._aim_ray()
        self._peering.follow(self.scouts, events, dt)
        self.pace(events)
        if now > invasion.horn_at + _HORN_EVERY:
            self._sound_horn(cues)
        for event in events:
            self._react(event, cues)

    def pace(self, events: list[lurker.Event]) -> None:
        """Act on the director's phases."""
        pacing.pace(self._director, self._pool, self.scouts, self._target, events)

    def _aim_ray(self) -> None:
        """She leaves you to her chasers once they are close. Together they would kill at once."""
        mother, at = self.mother, self._target.position
        if not (mother.in_reach or mother.attacking):
            return
        if all(math.dist(each.position, at) > _SPARES_WITHIN for each in self.chasers):
            mother.attack(name="ray")
        elif mother.attacking:
            mother.stun(0.1)  # which spoils the wind-up

    def _keep_pace(self, chaser: lurker.Enemy) -> None:
        """Behind someone who runs, it rears on the move. Standing, it would always fall short."""
        (x, y, z), (east, north, _) = self._target.position, self._target.velocity
        if chaser.attacking and math.hypot(east, north) > CRAWL:
            seconds = chaser.profile.attacks["leap"].wind_up
            ahead = x + east * seconds, y + north * seconds, z
            chaser.go_to(ahead, run=True, within=_RUN_UP)

    def _sweep(self, dt: float) -> None:
        """Her light swings across her path, and is drawn to whatever she has glimpsed."""
        mother, now, notice = self.mother, self._world.time, self.notice(self.mother)
        x, y, _ = direction(bearing((0, 0), mother.facing) + 42 * math.sin(now * 0.45))
        reach, eye = 24 + 5 * math.sin(now * 0.31), mother.eye
        wanted = village().ground.under(eye[0] + x * reach, eye[1] + y * reach)
        if notice > 0.3 and (known := mother.last_known):
            wanted = known[0], known[1], known[2] + 1
        share = 1 - math.exp(-dt * (0.9 + 4 * notice**3))
        gaze = self._invasion.gaze = blend(self._invasion.gaze, wanted, share)
        self._searchlight.position = eye
        self._searchlight.direction = [far - near for far, near in zip(gaze, eye, strict=True)]

    def _sound_horn(self, cues: list[Cue]) -> None:
        if self._world.time > self._invasion.horn_at + _HORN_AT_MOST:
            self._invasion.horn_at = self._world.time
            cues.append(Cue(Cause.HORN, self.hood))

    def _react(self, event: lurker.Event, cues: list[Cue]) -> None:
        def cue(cause: Cause, enemy: lurker.Enemy) -> None:
            cues.append(Cue(cause, point(enemy.eye)))

        match event:
            case lurker.Spotted(enemy=self.mother) | lurker.PhaseChanged(new="build_up"):
                self._sound_horn(cues)
            case lurker.AwarenessChanged(enemy=enemy, new="alert") if enemy in self.scouts:
                cue(Cause.ALARM, enemy)
            case lurker.StateChanged(enemy=enemy, old="wander" | "idle", new="investigate"):
                cue(Cause.SUSPICION, enemy)
            case lurker.Spawned(enemy=enemy) if enemy.pool and enemy.alive:
                x, y, z = enemy.position
                enemy.position = x, y, z + _CAGE_HEIGHT
                cue(Cause.DROP, enemy)
                self._sound_horn(cues)
            case lurker.AttackStarted(name="ray"):
                cue(Cause.CHARGE, self.mother)
            case lurker.Attacked(name="ray", origin=origin, aim=aim):
                far = [start + 60 * way for start, way in zip(origin, aim, strict=True)]
                hit = self._world.raycast(origin, far, ignore=self._world.enemies)
                cues.append(Cue(Cause.RAY, point(hit.point if hit else far)))
            case lurker.AttackStarted(enemy=enemy, name="leap" | "bite"):
                cue(Cause.HISS, enemy)
                if event.name == "leap":
                    self._keep_pace(enemy)
            case lurker.Attacked(enemy=enemy, name="leap"):
                cue(Cause.LEAP, enemy)
