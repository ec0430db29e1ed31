"""One game, from the south lane to the dawn or the grave."""

from __future__ import annotations

import math
from typing import Literal

import msgspec

import lurker
from tripod_attack._rules import fittings, story
from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.difficulty import DIFFICULTIES
from tripod_attack._rules.doors import Doors, handholds, hang_doors
from tripod_attack._rules.martians import Invasion, Martians
from tripod_attack._rules.missiles import Fate, Missile
from tripod_attack._rules.player import Controls, Player, Throwable
from tripod_attack._rules.solids import RADIUS, solids
from tripod_attack._settings import DifficultyName
from tripod_attack._village import plan
from tripod_attack._village.openings import Doorway
from tripod_attack._village.plan import Point, blend, point
from tripod_attack._village.village import village

HEALTH = 100.0
ARM = 2.3  # how far from the eye things can be picked up
STONE_NOISE = 20.0
RELOAD: dict[Throwable, float] = {"stone": 1.0, "cell": 7.0}
_LONGEST_STEP = 0.1
_HEALING_DELAY = 6.0
_CHOKING, _BREATH = 16.0, 0.8  # the damage of a breath of gas or flame, and its length

_CRAWLING = lurker.Footsteps(growth=3.0, run_speed=4.5, walk_radius=1.5, run_radius=22, decay=14)
_WALKING = lurker.Footsteps(growth=3.0, run_speed=4.5, walk_radius=8.0, run_radius=22, decay=14)


class Thing(msgspec.Struct):
    """Something to read or to pick up. ``place`` is a place's name, or ``thrown``."""

    kind: story.Kind
    place: str
    at: Point


class State(msgspec.Struct, kw_only=True):
    """All of a game that is not in its Lurker world. Times are on the world's clock."""

    difficulty: DifficultyName
    player: Player
    target: int
    torch: int
    invasion: Invasion
    things: list[Thing]
    missiles: list[Missile] = []
    read: list[str] = []
    ready_at: dict[Throwable, float] = msgspec.field(
        default_factory=lambda: dict.fromkeys(RELOAD, 0.0)
    )
    hurt_at: float = -99.0
    hurt_by: str = ""
    breath_at: float = 0.0
    outcome: Literal["won", "died"] | None = None
    ended_at: float = 0.0
    doors: list[int] = []  # for each of the village's doorways


class Game:
    """The rules. Call `step` with the controls, and show the cues that it returns."""

    def __init__(self, world: lurker.World, state: State) -> None:
        self.world, self.state, self.player = world, state, state.player
        self.difficulty = DIFFICULTIES[state.difficulty]
        target = world.find(state.target)
        if not isinstance(target, lurker.Target):
            raise lurker.BadValueError("The world has no player in it.")
        self.target = target
        self._torch: lurker.Light = world.find(state.torch)
        self.martians = Martians(world, target, state.invasion)
        self.doors = Doors(world, state.doors)
        self._cues: list[Cue] = []

    @classmethod
    def new(cls, difficulty: DifficultyName = "normal", seed: int = 0) -> Game:
        """The start of the night."""
        world = lurker.World(village().level, seed=seed)
        player = Player(village().ground.under(*plan.START))
        target = world.add_target(
            player.at, radius=RADIUS, height=player.height, health=HEALTH, footsteps=_WALKING
        )
        things = []
        for kind, place in story.THINGS:
            x, y, z = village().places[place]
            things.append(Thing(kind, place, (x + (-0.18 if kind == "note" else 0.22), y, z)))
        invasion = Invasion.land(world, DIFFICULTIES[difficulty])
        fittings.fit_outdoors(world)
        state = State(
            difficulty=difficulty,
            player=player,
            target=target.id,
            torch=world.add_light(target, 4, on=False).id,
            invasion=invasion,
            things=things,
        )
        game = cls(world, state)
        game._complete()
        return game

    def _complete(self) -> None:
        """Add all that a saved game of version 1 lacks. It gets them as it takes its first step."""
        fittings.fit_indoors(self.world)
        self.state.doors = hang_doors(self.world)
        self.doors = Doors(self.world, self.state.doors)
        self.martians.muster(self.difficulty)

    @property
    def health(self) -> float:
        """From 0 to 100."""
        return self.target.health or 0.0

    @property
    def within_reach(self) -> Thing | Doorway | None:
        """What the use key would act on: what is new, or else a note read before, or a door."""
        things = [each for each in self.state.things if self.can_touch(each.at)]
        if things:
            return min(things, key=lambda thing: not self._is_new(thing))
        at = self.player.at
        near = [way for way in self.doors.whole if math.dist(way.middle, at) < ARM + 1]
        near = [way for way in near if any(map(self.can_touch, handholds(way)))]
        return min(near, key=lambda way: math.dist(way.middle, at), default=None)

    def can_touch(self, at: Point, *, looking: bool = True) -> bool:
        """Whether a point is near, with nothing in the way, and if ``looking`` on the screen."""
        eye = self.player.eye
        if (gap := math.dist(at, eye)) >= ARM or (looking and not self.player.has_in_view(at)):
            return False
        # A little above and before it, to clear its table, or the door that it is part of.
        short = blend((at[0], at[1], at[2] + 0.15), eye, 0.2 / max(gap, 0.2))
        return self.world.line_of_sight(eye, short)

    @property
    def prompt(self) -> str:
        """What the use key would do, in a few words."""
        match self.within_reach:
            case Thing(kind=kind):
                return story.PROMPTS[kind]
            case Doorway() as doorway:
                return "Shut the door" if self.doors.whole[doorway].open else "Open the door"
        return ""

    @property
    def epitaph(self) -> str:
        """What killed the player, and what would have helped just there."""
        cause, plot = self.state.hurt_by, plan.building_at(*self.player.at[:2])
        where = plot and ("in the church" if plot is plan.CHURCH else "in a house")
        return story.DEATHS.get(f"{cause}, {where}") or story.DEATHS[cause]

    def _is_new(self, thing: Thing) -> bool:
        return thing.kind != "note" or thing.place not in self.state.read

    @property
    def leads(self) -> list[Thing]:
        """What the notes read so far say to fetch, and any cell that has been thrown wide."""
        known = {"thrown"} if self.state.read else {"thrown", "roadside"}
        known.update(place for read in self.state.read for place in story.NOTES[read].leads_to)
        return [each for each in self.state.things if each.place in known and self._is_new(each)]

    @property
    def objective(self) -> str:
        """What to do next, in a line."""
        places = {thing.place for thing in self.leads}
        left = len(story.WOUNDS) - self.state.invasion.wounds
        if "thrown" in places:
            return "Pick up the cell that you threw"
        if "roadside" in places:
            return "Read the note by the lantern"
        if "surgery" in places:
            return "Find the doctor's surgery, on the west lane"
        if self.player.cells < left and any(thing.kind == "cell" for thing in self.state.things):
            return "Find the power cells, and throw them at the mother"
        return "Get close to the mother, and throw high"

    @property
    def hidden(self) -> bool:
        """Whether the player is lying low in the bracken, or is behind a curtain."""
        at = self.player.at
        return village().in_alcove(at) or (self.player.crouching and solids().in_bracken(*at[:2]))

    def ready(self, kind: Throwable) -> bool:
        """Whether one of these could be thrown now."""
        held = kind == "stone" or self.player.cells > 0
        return held and self.world.time >= self.state.ready_at[kind]

    def in_hand(self, kind: Throwable) -> Missile:
        """The throw that the player would make now."""
        return Missile.thrown(kind, self.player.eye, self.player.heading, self.player.pitch)

    @property
    def calm(self) -> bool:
        """Whether this is a fair moment to come back to: nothing hunts, watches or hurts."""
        watched = any(self.martians.notice(each) > 0.1 for each in self.world.enemies)
        hurt = self.world.time < self.state.hurt_at + _HEALING_DELAY
        return not (self.martians.hunting or watched or hurt)

    def step(self, dt: float, controls: Controls) -> list[Cue]:
        """Play on for a moment. A very long frame slows the game rather than skipping it."""
        dt = min(dt, _LONGEST_STEP)
        cues = self._cues = []
        if dt <= 0:
            return cues
        if self.state.invasion.director is None:
            self._complete()
        if self.target.alive:
            self._act(controls, dt)
        for missile in list(self.state.missiles):
            self._fly(missile, dt)
        events = self.world.step(dt)
        self.martians.follow(events, dt, cues)
        self.doors.follow(events, dt, cues)
        for event in events:
            self._suffer(event)
        if self.target.alive:
            self._breathe(dt)
        return cues

    def _act(self, controls: Controls, dt: float) -> None:
        player = self.player
        self.martians.keep_off_her_feet(player, self.doors.slabs)
        player.move(controls, dt, self.doors.slabs, self._cues)
        self.target.position, self.target.height = player.at, player.height
        steps = _CRAWLING if player.crouching else _WALKING
        if self.target.footsteps != steps:
            self.target.footsteps = steps
        if controls.torch:
            player.torch = self._torch.on = not player.torch
            self._cues.append(Cue(Cause.TORCH))
        if controls.use and (thing := self.within_reach):
            self._use(thing)
        if controls.throw:
            self._throw(controls.throw)

    def _say(self, text: str) -> None:
        self._cues.append(Cue(Cause.SAY, text=text))

    def _use(self, thing: Thing | Doorway) -> None:
        if isinstance(thing, Doorway):
            self.doors.swing(thing, self._cues)
            return
        if thing.kind == "note":
            if thing.place not in self.state.read:
                self.state.read.append(thing.place)
            self._cues.append(Cue(Cause.READ, text=thing.place))
            return
        self.state.things.remove(thing)
        self._cues.append(Cue(Cause.TAKE, text=thing.kind))
        if thing.kind == "mask":
            self.player.mask = True
            self._say("You have the gas mask. You will put it on when you need it.")
        else:
            self.player.cells += 1
            self._say("A power cell. Hold the right button to aim it, and let go to throw.")

    def _throw(self, kind: Throwable) -> None:
        if self.ready(kind):
            self.player.cells -= kind == "cell"
            self.state.ready_at[kind] = self.world.time + RELOAD[kind]
            self.state.missiles.append(self.in_hand(kind))
            self._cues.append(Cue(Cause.THROW))
        elif kind == "cell":
            self._say(
                "The next cell is still warming." if self.player.cells else "You have no cell."
            )

    def _fly(self, missile: Missile, dt: float) -> None:
        fate = missile.fly(dt, self.world, self.martians.hood)
        if fate in (Fate.BOUNCED, Fate.STOPPED) and missile.bounces:
            self._cues.append(Cue(Cause.CLATTER, missile.at, 1 / missile.bounces))
            if missile.bounces == 1:
                self.world.noise(missile.at, STONE_NOISE)
        if fate in (Fate.STOPPED, Fate.STRUCK_HER):
            self.state.missiles.remove(missile)
        if fate is Fate.STRUCK_HER:
            self._wound_her(missile)
        elif fate is Fate.STOPPED and missile.kind == "cell":
            self.state.things.append(Thing("cell", "thrown", self._within_walk(missile.at)))
            self._say("Missed. The cell is not broken: fetch it.")

    def _within_walk(self, at: Point) -> Point:
        """A cell on a roof or over the boundary rolls to the nearest ground that leads home."""
        east, north = plan.HALF_WIDTH - 3, plan.HALF_LENGTH - 3
        x, y = min(max(at[0], -east), east), min(max(at[1], -north), north)
        ground = village().ground
        goal = x, y, min(max(at[2], ground.height(x, y)), ground.height(x, y) + 4)
        # The level's own mesh has no doors, which the player can open, and no jumps.
        x, y, z = self.world.level.navmesh().path(ground.under(*plan.START), goal).points[-1]
        return point((x, y, max(z, ground.height(x, y)) + 0.05))

    def _wound_her(self, cell: Missile) -> None:
        self._cues.append(Cue(Cause.BLAST, cell.at))
        self.martians.wound(cell.thrown_from, len(story.WOUNDS))
        if text := story.WOUNDS[self.state.invasion.wounds - 1]:
            self._say(text)
        if not self.martians.mother.alive:
            self._end("won")

    def _breathe(self, dt: float) -> None:
        state, now = self.state, self.world.time
        choking = village().in_gas(self.player.eye) and not self.player.mask
        if (choking or village().in_flames(self.player.at)) and not state.outcome:
            if now >= state.breath_at:
                if choking and now > state.breath_at + 5:
                    self._say("Gas! Get back up the slope.")
                state.breath_at, state.hurt_by = now + _BREATH, "gas" if choking else "fire"
                self._cues.append(Cue(Cause.COUGH))
                self.target.damage(_CHOKING * self.difficulty.harm)
        elif now > state.hurt_at + _HEALING_DELAY and self.health < HEALTH:
            self.target.health = min(HEALTH, self.health + self.difficulty.healing * dt)

    def _suffer(self, event: lurker.Event) -> None:
        match event:
            case lurker.Hit(victim=self.target, attacker=attacker, damage=damage):
                self.state.hurt_at, source = event.time, None
                if isinstance(attacker, lurker.Enemy):
                    self.state.hurt_by, source = attacker.profile.name, point(attacker.position)
                    away = self.player.at[0] - source[0], self.player.at[1] - source[1]
                    self.player.shove(*(6 * part / (math.hypot(*away) + 0.01) for part in away))
                self._cues.append(Cue(Cause.HURT, source, damage / HEALTH))
            case lurker.Died(victim=self.target):
                self.martians.gloat()
                self._end("died")

    def _end(self, outcome: Literal["won", "died"]) -> None:
        if self.state.outcome is None:
            self.state.outcome, self.state.ended_at = outcome, self.world.time
