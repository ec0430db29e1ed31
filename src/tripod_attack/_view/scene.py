"""One game on the landscape: the camera, the Martians, and the things that lie about or fly."""

from __future__ import annotations

import math
from typing import Any

from panda3d import core

from tripod_attack._art import martians as models
from tripod_attack._art.model import ball, card
from tripod_attack._art.props import STONE
from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.game import HEALTH, Game, Thing
from tripod_attack._rules.martians import FALL_SECONDS
from tripod_attack._rules.missiles import Fate, Missile, arc
from tripod_attack._rules.player import SPRINT, Throwable, bearing, direction, elevation, swing
from tripod_attack._view import effects
from tripod_attack._view.assets import Node
from tripod_attack._view.chasers import Chaser
from tripod_attack._view.doors import Door
from tripod_attack._view.effects import Sprite, Tint
from tripod_attack._view.landscape import Landscape
from tripod_attack._view.lighting import Lamp, Mood
from tripod_attack._view.puppets import Mother, Parts, Scout
from tripod_attack._view.widgets import set_visible
from tripod_attack._village.plan import Point, point
from tripod_attack._village.slabs import Finish, Flame
from tripod_attack._village.village import village

CYAN: Tint = (0.15, 0.65, 0.8, 0)
_SCOUTS_SHOWN = 85.0


class Scene:
    """Call `show` after each step of the game. Set ``aiming`` to see where a throw would go."""

    def __init__(self, base: Any, landscape: Landscape, game: Game) -> None:
        self._base, self._landscape, self._assets, self.game = (
            base,
            landscape,
            landscape.assets,
            game,
        )
        self._root = landscape.root.attach_new_node("scene")
        self._parts = Parts.build(self._assets)
        self._mother = Mother(self._assets, self._root, game.martians.mother)
        self._scouts = [Scout(self._parts, self._root, each) for each in game.martians.scouts]
        self._chasers: dict[int, Chaser] = {}
        self._doors = [Door(self._assets, self._root, each) for each in village().doorways]
        self._models = self._build_things()
        self._things: dict[int, tuple[object, Node]] = {}
        self._passing: list[tuple[Node, float, float]] = []  # with its start and its length
        self._arc = self._root.attach_new_node("arc")
        self._held = self._models["cell"].copy_to(self._root)
        self.aiming: Throwable | None = None
        self.on_target = False
        self.brightness = 1.0
        self.dread = self._shake = self._hurt = self._gas = self._raised = 0.0
        self._eye_height = game.player.eye[2]
        self._look = game.player.heading, game.player.pitch

    def remove(self) -> None:
        """Take this game off the landscape."""
        self._root.remove_node()

    def _build_things(self) -> dict[str, Node]:
        assets = self._assets
        page = card(Finish("writing"), 0.24, 0.32).turned(160, x=-86).at(0, 0.1, 0.01).glowing(0.55)
        shapes = {
            "note": page + page.turned(y=180).at(0, 0, 0.045),
            "mask": models.gas_mask().glowing(0.15),
            "cell": models.power_cell(),
            "stone": ball(STONE, 0.06, 6).glowing(0.3),
        }
        nodes = {kind: assets.machine(model) for kind, model in shapes.items()}
        effects.halo(assets, 0.9, CYAN, (0, 0, 0.18)).reparent_to(nodes["cell"])
        return nodes

    def show(
        self, dt: float, cues: list[Cue], camera: tuple[Point, float, float] | None = None
    ) -> None:
        """Bring the picture up to date, from the player's eyes unless a camera is given."""
        game = self.game
        self._keep_chasers()
        eye, heading, pitch = camera or self._eyes(dt)
        for cue in cues:
            self._react(cue, eye)
        self._shake *= math.exp(-dt * 4.5)
        tremor = [self._shake * math.sin(game.world.time * rate) for rate in (37, 47, 29)]
        fallen = 55 * min(1.0, self._since_end()) * (game.state.outcome == "died")
        self._base.camera.set_pos_hpr(
            eye, (heading + tremor[0], pitch + tremor[1], tremor[2] + fallen / 3)
        )
        for door in self._doors:
            door.update(game, dt, eye)
        lamps = self._move_martians(dt, eye) + self._move_things()
        lamps.sort(key=lambda lamp: math.dist(lamp.at, eye) - lamp.reach * 0.6)
        if game.player.torch and game.target.alive:
            lamps.insert(0, Lamp(eye, direction(heading, pitch), 74, 34, (4.2, 3.7, 2.7)))
        self._landscape.lighting.set_lamps(lamps)
        self._aim(dt)
        self._set_mood(dt, eye)

    def _since_end(self) -> float:
        state = self.game.state
        return self.game.world.time - state.ended_at if state.outcome else 0.0

    def _eyes(self, dt: float) -> tuple[Point, float, float]:
        game, player = self.game, self.game.player
        x, y, z = player.eye
        if game.state.outcome is None:
            self._look = player.heading, player.pitch
            z += 0.055 * math.sin(player.paces * math.tau) * player.speed / SPRINT
        else:
            z = player.at[2] + 0.45 if game.state.outcome == "died" else z
            self._turn_to_watch(dt, (x, y, z))
        # Smoothed, so that a kerb or a stair does not jolt the view.
        self._eye_height += (z - self._eye_height) * min(
            1.0, dt * (4 if game.state.outcome else 22)
        )
        return (x, y, self._eye_height), *self._look

    def _turn_to_watch(self, dt: float, eye: Point) -> None:
        """At the end the view turns to whatever has won."""
        sight = self._mother.eye
        if self.game.state.hurt_by == "chaser" and self.game.state.outcome == "died":
            near = (
                point(each.root.get_pos() + core.Vec3(0, 0, 1)) for each in self._chasers.values()
            )
            sight = min(near, key=lambda at: math.dist(at, eye), default=sight)
        pitch = elevation(eye, sight)
        (old_heading, old_pitch), share = self._look, min(1.0, dt * 3)
        turn = swing(old_heading, bearing(eye, sight) + 14)  # clear of the menu
        self._look = old_heading + turn * share, old_pitch + (pitch - old_pitch) * share

    def _keep_chasers(self) -> None:
        out = {enemy.id: enemy for enemy in self.game.martians.chasers}
        for gone in self._chasers.keys() - out.keys():
            self._chasers.pop(gone).root.remove_node()
        for new in out.keys() - self._chasers.keys():
            self._chasers[new] = Chaser(self._parts, self._root, out[new])

    def _move_martians(self, dt: float, eye: Point) -> list[Lamp]:
        lamps = [self._mother.update(self.game, dt, eye)]
        puppets: list[Scout | Chaser] = [*self._scouts, *self._chasers.values()]
        for puppet in puppets:
            if math.dist(puppet.enemy.position, eye) < min(
                _SCOUTS_SHOWN, self._assets.quality.far * 0.7
            ):
                puppet.root.show()
                lamps.append(puppet.update(self.game, dt, eye))
            else:
                puppet.root.hide()
        return [lamp for lamp in lamps if lamp]

    def _move_things(self) -> list[Lamp]:
        state, now = self.game.state, self.game.world.time
        loose: list[Thing | Missile] = [*state.things, *state.missiles]
        present = {id(thing): thing for thing in loose}
        for gone in self._things.keys() - present.keys():
            self._things.pop(gone)[1].remove_node()
        lamps = []
        for key, thing in present.items():
            if key not in self._things:  # holding the thing stops its id from being used again
                self._things[key] = thing, self._models[thing.kind].copy_to(self._root)
            node = self._things[key][1]
            node.set_pos(thing.at)
            if thing.kind != "note":
                node.set_hpr(now * 40, now * 500 * isinstance(thing, Missile), 0)
            if thing.kind == "cell":
                above = thing.at[0], thing.at[1], thing.at[2] + 0.5
                lamps.append(Lamp(above, (0, 0, -1), 360, 5.5, (0.3, 1.5, 2.0)))
        for entry in list(self._passing):
            node, start, length = entry
            node.set_color_scale(*[max(0.0, 1 - ((now - start) / length) ** 2)] * 4)
            if now > start + length:
                self._passing.remove(entry)
                node.remove_node()
        return lamps

    def _aim(self, dt: float) -> None:
        game, kind = self.game, self.aiming
        self._arc.get_children().detach()
        self.on_target = False
        self._raised += ((kind == "cell" and game.ready(kind)) - self._raised) * min(1.0, dt * 12)
        set_visible(self._held, self._raised > 0.05)
        self._held.set_pos_hpr(
            self._base.camera, (0.55, 1.05, -1.05 + 0.5 * self._raised), (0, -12, 8)
        )
        if kind and game.ready(kind):
            points, fate = arc(game.in_hand(kind), game.world, game.martians.hood)
            self.on_target = fate is Fate.STRUCK_HER
            tint = (0.3, 1.4, 1.6, 0) if self.on_target else (0.9, 0.8, 0.6, 0)
            # It starts from the hand, to one side, or every dot would hide behind the crosshair.
            hand = core.Vec3(*direction(game.player.heading - 90)) * 0.45 - core.Vec3(0, 0, 0.25)
            dots = [
                Sprite(point(hand * (1 - n / len(points)) + at), 0.07 + 0.03 * n, tint)
                for n, at in enumerate(points)
            ]
            dots.append(Sprite(points[-1], 0.3 + 0.06 * len(points), tint))
            effects.sprites(self._assets, dots).reparent_to(self._arc)

    def _react(self, cue: Cue, eye: Point) -> None:
        assets, now, at = self._assets, self.game.world.time, cue.at or eye
        near = 1 / (1 + (math.dist(at, eye) / 22) ** 2)

        def briefly(seconds: float, node: Node) -> None:
            node.reparent_to(self._root)
            self._passing.append((node, now, seconds))

        def dust(size: float, count: int) -> Node:
            cloud = [Sprite(at, size, (0.17, 0.17, 0.18, 0.6))] * count
            return effects.puffs(assets, cloud, effects.Drift(1.2, 2.2, 1.5, 0.5))

        match cue.cause:
            case Cause.FOOTFALL:
                self._shake = max(self._shake, 1.1 * near)
                briefly(1.5, dust(1.0, 5))
            case Cause.CLATTER:
                briefly(0.9, dust(0.25, 4))
            case Cause.HURT:
                self._shake, self._hurt = 3.0, min(1.0, self._hurt + 0.5 + cue.strength)
            case Cause.BATTER:
                self._shake = max(self._shake, 0.7 * near)
                briefly(0.6, dust(0.15, 4))
            case Cause.SMASH:
                self._shake = max(self._shake, 2.0 * near)
                briefly(1.4, dust(0.5, 8))
            case Cause.RAY:
                briefly(0.6, effects.ray(assets, self._mother.eye, at))
                briefly(3.5, effects.fire(assets, Flame(village().ground.under(*at[:2]), 1.3, 0)))
            case Cause.BLAST | Cause.CRASH:
                self._shake = 2.5 if cue.cause is Cause.BLAST else 6.0
                flash = (1.2, 2.0, 2.4, 0) if cue.cause is Cause.BLAST else (2.4, 1.2, 0.4, 0)
                briefly(0.9, effects.halo(assets, 26, flash, at))
                sparks = [Sprite(at, 0.22, (3, 1.9, 0.8, 0))] * 70
                briefly(2.2, effects.puffs(assets, sparks, effects.Drift(-22, 55, 0, 0.8)))
                briefly(4.0, dust(3.0, 10))

    def _set_mood(self, dt: float, eye: Point) -> None:
        game = self.game
        gaps = [math.dist(each.position, eye) for each in game.martians.chasers if each.alive]
        hunted = max((1.15 - gap / 70 for gap in gaps), default=0.0)
        seen = max(game.martians.notice(each) for each in game.world.enemies)
        dread = min(1.0, max(hunted, seen * 0.8, 0.0)) * (game.state.outcome is None)
        self.dread += (dread - self.dread) * min(1.0, dt * (3 if dread > self.dread else 0.4))
        self._gas += (village().in_gas(eye) - self._gas) * min(1.0, dt * 2)
        self._hurt *= math.exp(-dt * 1.6)
        won = game.state.outcome == "won"
        dawn = min(1.0, max(0.0, self._since_end() - FALL_SECONDS) / 5) * won
        wounded = max(self._hurt, 0.55 - game.health / HEALTH) * (not won)
        mood = Mood(dawn, self._gas, wounded, self.dread, self.brightness)
        self._landscape.set_mood(eye, game.world.time, mood)
