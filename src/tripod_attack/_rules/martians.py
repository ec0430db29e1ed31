"""The enemies: Lurker's mother, scout and chaser presets, tuned for this village."""

from __future__ import annotations

import math

import msgspec

import lurker
from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.difficulty import Difficulty
from tripod_attack._rules.player import Player, bearing, direction
from tripod_attack._rules.solids import solids
from tripod_attack._rules.stride import Stride
from tripod_attack._village import plan
from tripod_attack._village.plan import Point, blend, point
from tripod_attack._village.village import village

HOOD_HEIGHT = 21.0
BEAM_ANGLE = 24.0
DROP_SECONDS = 1.1
FALL_SECONDS = 4.2
_HORN_EVERY, _HORN_AT_MOST = 47.0, 12.0
_LEAP_SPEED = 7.0
_LANDING_SECONDS = 1.4  # a chaser is faster than you, so this is your chance to get away
_FOOT = 1.0
_FOR_EVER = 1e5

MOTHER = lurker.Profile.preset("mother").replace(
    body={"height": 24, "eye_height": HOOD_HEIGHT - 1, "corpse_time": _FOR_EVER},
    movement={"walk_speed": 2.8, "run_speed": 2.8, "turn_speed": 50, "acceleration": 2.5},
    sight={"range": 46, "dark_range": 21, "vertical_range": 40},
    awareness={"gradual": True, "time": (0.5, 2.2), "dark": 0.3, "edge": 0.6, "drain": 5},
    attack={"ranged": True, "reach": 17, "wind_up": 1.4, "cooldown": 3.0, "damage": (30, 42)},
)
SCOUT = lurker.Profile.preset("scout").replace(
    # Too tall for a doorway, so a house is a refuge from them, though not from chasers.
    body={"radius": 0.7, "height": 3.6, "eye_height": 3.0, "corpse_time": _FOR_EVER},
    movement={"walk_speed": 2.2, "run_speed": 3.6, "turn_speed": 110, "chase_gap": 5},
    # Outside its own beam it sees little, unless a fire or a torch lights you up.
    sight={"range": 30, "dark_range": 4.5, "angle": 120},
    hearing={"sensitivity": 0.75},
    searchlight={"range": 18, "angle": 50},
    awareness={"gradual": True, "time": (0.7, 3.6), "dark": 0.3, "drain": 5, "jumpiness": 1.4},
    idle={"duration": (1.5, 3.5), "turn_speed": 35},
    wander={"distance": (0, 15)},
    search={"turn_speed": 70},
)
CHASER = lurker.Profile.preset("chaser").replace(
    body={"eye_height": 1.2, "corpse_time": _FOR_EVER},
    movement={"personal_space": 1.9},
    sight={"dark_range": 6},
    hearing={"sensitivity": 0.4},
    attack={"wind_up": 0.42, "cooldown": 2.1},
    group={"attackers": 1},  # Three at once would kill before the player could do anything.
    search={"duration": 14},
)


def _pitched(profile: lurker.Profile, difficulty: Difficulty) -> lurker.Profile:
    """A profile as hard as the difficulty says."""
    return profile.replace(
        attack={"damage": [amount * difficulty.harm for amount in profile.attack.damage]},
        awareness={"time": [time / difficulty.keenness for time in profile.awareness.time]},
    )


class Invasion(msgspec.Struct):
    """What the game keeps about the Martians, beyond what Lurker does."""

    mother: int
    searchlight: int
    stride: Stride
    gaze: Point  # where her searchlight falls
    wounds: int = 0
    horn_at: float = 4.0 - _HORN_EVERY
    fell_at: float | None = None

    @classmethod
    def land(cls, world: lurker.World, difficulty: Difficulty) -> Invasion:
        """Fill a new world with Martians."""
        ground = village().ground
        route = [ground.under(*spot) for spot in plan.MOTHER_ROUTE]
        mother = world.spawn(_pitched(MOTHER, difficulty), route[0], route=route, facing=(0, -1, 0))
        scout = _pitched(SCOUT, difficulty)
        for home in plan.SCOUT_HOMES[: difficulty.scouts]:
            world.spawn(scout, world.level.navmesh(SCOUT).nearest(ground.under(*home)))
        world.add_pool(
            _pitched(CHASER, difficulty).replace(movement={"run_speed": difficulty.chaser_speed}),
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

    @property
    def chasers(self) -> list[lurker.Enemy]:
        """Those that are out."""
        return self._pool.members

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

    def keep_off_her_feet(self, player: Player) -> None:
        """Her feet are as solid as anything else."""
        x, y, z = player.at
        for foot in self._invasion.stride.feet:
            if 0 < (gap := math.dist((x, y), foot[:2])) < _FOOT and abs(foot[2] - z) < 2:
                step = min(_FOOT - gap, 0.25) / gap
                out = x + (x - foot[0]) * step, y + (y - foot[1]) * step
                player.at = *(solids().push_out(*out, z, player.height) or (x, y)), z

    def wound(self, thrown_from: Point, fatal: int) -> None:
        """A cell has struck her. She reels and calls for help, or falls and all fall with her."""
        self._invasion.wounds += 1
        if self._invasion.wounds < fatal:
            self.mother.stun(4.0)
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
        if mother.in_reach:
            mother.attack()
        if now > invasion.horn_at + _HORN_EVERY:
            self._sound_horn(cues)
        for event in events:
            self._react(event, cues)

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
            cues.append(Cue(cause, point(enemy.eye), who=enemy.id))

        match event:
            case lurker.Spotted(enemy=self.mother):
                self._sound_horn(cues)
            case lurker.AwarenessChanged(enemy=enemy, new="alert") if enemy in self.scouts:
                cue(Cause.ALARM, enemy)
            case lurker.StateChanged(enemy=enemy, old="wander" | "idle", new="investigate"):
                cue(Cause.SUSPICION, enemy)
            case lurker.Spawned(enemy=enemy) if enemy.pool and enemy.alive:
                enemy.stun(DROP_SECONDS)
                cue(Cause.DROP, enemy)
                self._sound_horn(cues)
            case lurker.AttackStarted(enemy=self.mother):
                cue(Cause.CHARGE, self.mother)
            case lurker.Attacked(enemy=self.mother, origin=origin, aim=aim):
                far = [start + 60 * way for start, way in zip(origin, aim, strict=True)]
                hit = self._world.raycast(origin, far, ignore=self._world.enemies)
                cues.append(Cue(Cause.RAY, point(hit.point if hit else far)))
            case lurker.AttackStarted(enemy=enemy, aim=aim) if enemy.alive:
                enemy.push((aim[0] * _LEAP_SPEED, aim[1] * _LEAP_SPEED, 0))
                cue(Cause.LEAP, enemy)
            case lurker.Attacked(enemy=enemy) if enemy.alive:
                enemy.stun(_LANDING_SECONDS)
