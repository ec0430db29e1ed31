"""What is written over the game: gauges, the compass, and who is noticing you."""

from __future__ import annotations

import math
from typing import Any

from tripod_attack._art import emblems
from tripod_attack._rules import story
from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.game import HEALTH, Game
from tripod_attack._rules.player import bearing, swing
from tripod_attack._view.assets import Node, texture
from tripod_attack._view.widgets import (
    BLOOD,
    BONE,
    GOLD,
    GREY,
    ICE,
    SOOT,
    Bar,
    Ink,
    Label,
    panel,
    set_visible,
)
from tripod_attack._village.village import village

_COMPASS_HALF = 0.62  # its half width on screen, which stands for 90 degrees
_LOUDEST = 22.0
_MESSAGE_SECONDS = 5.0
_WATCHERS = 8


class Hud:
    """Call `show` after each step of the game."""

    def __init__(self, base: Any) -> None:
        self._goggles = panel(
            base.render2d, (-1, 1, -1, 1), (1, 1, 1, 1), texture(emblems.goggles())
        )
        self._goggles.set_bin("background", 1)
        anchors = base.aspect2d, base.a2dBottomLeft, base.a2dBottomRight, base.a2dTopCenter
        self._roots = middle, left, right, top = [each.attach_new_node("hud") for each in anchors]
        icons = {name: texture(emblems.icon(name)) for name in ("dot", "diamond", "cell", "arc")}

        def icon(parent: Node, name: str, half: float, x: float = 0, y: float = 0) -> Node:
            return panel(parent, (x - half, x + half, y - half, y + half), BONE, icons[name])

        self._health, self._stamina, self._noise, self._light = (
            Bar(left, (0.28, 0.262 - row * 0.066), name)
            for row, name in enumerate(("Health", "Stamina", "Noise", "Light"))
        )
        self._cells = [icon(right, "cell", 0.055, -0.1 - 0.085 * n, 0.2) for n in range(3)]
        self._kit = Label(right, (-0.06, 0.072), 0.05, ink=GREY, align="right")
        self._crosshair = icon(middle, "dot", 0.007)
        self._watchers = [
            icon(middle.attach_new_node("turn"), "arc", 0.12, 0, 0.4) for _ in range(_WATCHERS)
        ]
        self._prompt = Label(middle, (0, -0.2), 0.062, align="center", plate=True)
        self._message = Label(middle, (0, -0.72), 0.06, align="center", wrap=1.9, plate=True)
        self._status = Label(left, (0.3, 0.335), 0.062, plate=True)
        self._message_left = 0.0

        panel(top, (-_COMPASS_HALF, _COMPASS_HALF, -0.094, -0.09), (*GREY[:3], 0.45))
        self._points = {
            heading: Label(top, (0, -0.072), 0.05, name, ink=GREY, align="center")
            for heading, name in ((0, "N"), (90, "W"), (180, "S"), (270, "E"))
        }
        self._marks = [
            (
                icon(top, "diamond", 0.022, 0, -0.092),
                Label(top, (0, -0.165), 0.046, ink=GOLD, align="center", plate=True),
            )
            for _ in range(6)
        ]
        self._roots.append(corner := base.a2dTopLeft.attach_new_node("hud"))
        self._objective = Label(corner, (0.06, -0.1), 0.052, wrap=0.85, plate=True)
        self.set_visible(False)

    def set_visible(self, shown: bool) -> None:
        """Show or hide it all."""
        for node in (*self._roots, self._goggles):
            set_visible(node, shown)

    def say(self, text: str, seconds: float = _MESSAGE_SECONDS) -> None:
        """Put up a line for a few seconds."""
        self._message.set(text)
        self._message_left = seconds

    def show(self, game: Game, cues: list[Cue], dt: float, on_target: bool) -> None:
        """Bring it up to date."""
        player = game.player
        for cue in cues:
            if cue.cause is Cause.SAY:
                self.say(cue.text)
        self._message_left -= dt
        self._message.node.set_alpha_scale(min(max(self._message_left, 0.0), 1.0))
        self._objective.set(game.objective)
        self._prompt.set((prompt := game.prompt) and f"[E]  {prompt}")
        self._crosshair.set_color_scale(ICE if on_target else (*BONE[:3], 0.7))
        self._crosshair.set_scale(2.2 if on_target else 1)
        set_visible(self._goggles, player.mask and village().in_gas(player.eye))

        heard = game.target.heard_by
        self._health.set(game.health / HEALTH, BLOOD)
        self._stamina.set(player.stamina, GOLD if player.winded else BONE)
        self._noise.set(game.target.noise_radius / _LOUDEST, GOLD if heard else GREY)
        self._light.set(lit := game.world.light_at(game.target), GOLD if lit > 0.4 else GREY)
        for count, cell in enumerate(self._cells):
            warm = ICE if game.ready("cell") else (0.25, 0.45, 0.5, 1)
            spent = count >= len(self._cells) - game.state.invasion.wounds
            cell.set_color_scale(warm if count < player.cells else (1, 1, 1, 0.25 * (not spent)))
        self._kit.set(
            "    ".join(
                ["Gas mask"] * player.mask + [f"[F] Torch {'on' if player.torch else 'off'}"]
            )
        )
        self._show_compass(game)
        self._show_watchers(game, {enemy.id for enemy in heard})

    def _show_compass(self, game: Game) -> None:
        player = game.player

        def across(heading: float) -> float:
            return -swing(player.heading, heading) / 90 * _COMPASS_HALF

        for heading, label in self._points.items():
            label.node.set_x(x := across(heading))
            set_visible(label.node, abs(x) < _COMPASS_HALF)
        leads = {thing.place: thing.at for thing in game.leads if thing.place in story.PLACE_NAMES}
        marks = [(story.PLACE_NAMES[place], at) for place, at in leads.items()]
        if player.cells:
            marks.append(("Mother", game.martians.hood))
        marks.sort(key=lambda mark: abs(across(bearing(player.at, mark[1]))))
        taken: list[float] = []
        for index, (diamond, label) in enumerate(self._marks):
            set_visible(diamond, index < len(marks))
            words = ""
            if index < len(marks):
                name, at = marks[index]
                x = min(max(across(bearing(player.at, at)), -_COMPASS_HALF), _COMPASS_HALF)
                diamond.set_x(x)
                diamond.set_color_scale(ink := BLOOD if name == "Mother" else GOLD)
                if all(abs(x - other) > 0.32 for other in taken):
                    taken.append(x)
                    words = f"{name} {math.dist(player.at[:2], at[:2]):.0f} m"
                    label.node.set_x(x)
                    label.node.set_color_scale(ink)
            label.set(words)

    def _show_watchers(self, game: Game, hearing: set[int]) -> None:
        player = game.player
        alive = [enemy for enemy in game.world.enemies if enemy.alive]
        levels = [
            (max(game.martians.notice(each), 0.06 * (each.id in hearing)), each) for each in alive
        ]
        levels = [pair for pair in levels if pair[0] > 0.02 or pair[1].attacking]
        levels.sort(key=lambda pair: (not pair[1].attacking, -pair[0]))
        # The last is drawn on top. A pack's arcs overlap, and an attacker's must show.
        for index, arc in enumerate(reversed(self._watchers)):
            set_visible(arc, index < len(levels))
            if index < len(levels):
                level, enemy = levels[index]
                arc.get_parent().set_r(-swing(player.heading, bearing(player.at, enemy.position)))
                ink = BLOOD if level >= 1 else GOLD if level > 0.35 else BONE
                # It flashes for an attack, which may be coming from behind.
                flash = enemy.attacking and game.world.time % 0.24 < 0.14
                arc.set_color_scale(*(BONE if flash else ink)[:3], 0.45 + 0.55 * level)
                arc.set_sx(0.5 + 0.9 * level)
        notice = max((level for level, _ in levels), default=0.0)
        self._status.set(*self._verdict(game, notice, bool(hearing)))

    @staticmethod
    def _verdict(game: Game, notice: float, heard: bool) -> tuple[str, Ink]:
        hidden = game.hidden
        if notice >= 1:
            return "SEEN", BLOOD
        if game.martians.hunting:
            return ("HUNTED, but hidden" if hidden else "HUNTED"), GOLD
        if notice > 0.1 or heard:
            return ("Something has noticed" if notice > 0.1 else "Something can hear you"), GOLD
        return ("Hidden", GREY) if hidden else ("", SOOT)
