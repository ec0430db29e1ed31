"""What the demo writes over the game."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

import pygame

from lurker.apps._demo._characters import GOLD
from lurker.apps._demo._game import Game
from lurker.debug import View, state_colour

BAR = 44
"""The height in pixels of the strips above and below the game."""

_PANEL = (12, 14, 20)
_TEXT = (226, 232, 244)
_DIM = (128, 138, 158)
_GREEN = (96, 232, 150)
_RED = (255, 84, 84)
_CONTROLS = {
    "WASD": "move",
    "Shift": "run",
    "Ctrl": "sneak",
    "Click": "throw a stone",
    "Wheel": "zoom",
    "M": "map",
    "Tab": "layers",
    "B": "bot",
    "P": "pause",
    "R": "restart",
    "Esc": "quit",
}
_IN_A_FIGHT = {"Shift": None, "Ctrl": None, "Click": "shoot"}
_HINT_SECONDS = 7.0
_NEWS_MILLISECONDS = 3000


class Hud:
    """Meters above the game, controls below it, and messages over it."""

    def __init__(self, screen: pygame.Surface) -> None:
        self._screen = screen
        self._small, self._plain, self._large = (pygame.font.Font(None, n) for n in (20, 25, 64))
        self._news, self._good, self._announced_at = "", True, 0

    def loading(self, task: str, done: float) -> None:
        """The screen that shows while kernels compile and the level bakes."""
        self._screen.fill(_PANEL)
        x, y = self._screen.get_rect().center
        self._write("Lurker", self._large, _TEXT, center=(x, y - 60))
        self._meter(pygame.Rect(x - 180, y, 360, 8), done, GOLD[:3])
        self._write(task[:1].upper() + task[1:], self._plain, _DIM, center=(x, y + 36))
        # The meter stands still through a large kernel, so something else must move.
        for dot in range(3):
            lit = pygame.time.get_ticks() // 300 % 3 == dot
            pygame.draw.aacircle(
                self._screen, _TEXT if lit else _DIM, (x + 16 * dot - 16, y + 72), 3
            )

    def meters(self, game: Game, bot: bool) -> None:
        """Health, noise, how hard the player is hunted, and the way still to go."""
        width, middle = self._screen.get_width(), BAR // 2
        self._screen.fill(_PANEL, (0, 0, width, BAR))
        health = (game.player.health or 0.0) / game.abilities.health
        noise = game.player.noise_radius / (max(game.abilities.run_noise, 1.0) * game.metre)
        rows = [("Health", health, _GREEN if health > 0.35 else _RED), ("Noise", noise, _TEXT)]
        if game.world.ambient_light < 1:
            noticed = max(game.player.noticed_by.values(), default=0.0)
            rows.append(("Light", game.world.light_at(game.player), GOLD[:3]))
            rows.append(("Noticed", noticed, _RED if noticed == 1 else state_colour("search")[:3]))
        length = min(280 // len(rows) + 20 * (len(rows) - 2), width // (2 * len(rows) + 2))
        left = 16
        for name, share, colour in rows:
            left = self._write(name, self._small, _DIM, midleft=(left, middle)).right + 10
            self._meter(pygame.Rect(left, middle - 5, length, 9), share, colour)
            left += length + 24
        gait = game.avatar.gait + (" (bot)" if bot else "")
        self._write(gait, self._small, _DIM, midleft=(left - 10, middle))
        word, mood = _alarm(game)
        self._write(word, self._plain, mood, center=(max(width // 2, left + 150), middle))
        goal = f"Goal {game.metres_to(game.goal):.0f} m"
        if game.fight:
            goal = f"{len(game.fight.foes)} left"
        self._write(goal, self._plain, GOLD[:3], midright=(width - 16, middle))

    def controls(self, storeys: bool, fighting: bool) -> None:
        """The keys."""
        changes = (_IN_A_FIGHT if fighting else {}) | ({"PgUp/Dn": "storey"} if storeys else {})
        self.keys({key: action for key, action in (_CONTROLS | changes).items() if action})

    def status(self, health: float, words: str) -> None:
        """In place of the meters: health, from 0 to 1, and a line of text."""
        width, middle = self._screen.get_width(), BAR // 2
        self._screen.fill(_PANEL, (0, 0, width, BAR))
        left = self._write("Health", self._small, _DIM, midleft=(16, middle)).right + 10
        self._meter(
            pygame.Rect(left, middle - 5, 140, 9), health, _GREEN if health > 0.35 else _RED
        )
        self._write(words, self._plain, _TEXT, midleft=(left + 170, middle))

    def keys(self, actions: Mapping[str, str]) -> None:
        """Each key with what it does."""
        width, height = self._screen.get_size()
        self._screen.fill(_PANEL, (0, height - BAR, width, BAR))
        keys = list(actions.items())
        needed = sum(self._small.size(key + action)[0] + 26 for key, action in keys)
        rows = [keys] if needed < width else [keys[: len(keys) // 2], keys[len(keys) // 2 :]]
        for index, row in enumerate(rows):
            left, middle = 16, height - BAR + BAR * (2 * index + 1) // (2 * len(rows))
            for key, action in row:
                left = self._write(key, self._small, _TEXT, midleft=(left, middle)).right + 6
                left = self._write(action, self._small, _DIM, midleft=(left, middle)).right + 20

    def layers(self, keys: Mapping[str, str], shown: Collection[str]) -> None:
        """The debug layers, each with its key."""
        box = self._shade(pygame.Rect(12, BAR + 12, 136, 20 * len(keys) + 16))
        for row, (key, name) in enumerate(keys.items()):
            y = box.top + 18 + 20 * row
            self._write(key, self._small, _TEXT, midleft=(box.left + 10, y))
            colour = _GREEN if name in shown else _DIM
            self._write(name, self._small, colour, midleft=(box.left + 44, y))

    def pointer(self, game: Game, view: View, field: pygame.Rect) -> None:
        """An arrow at the edge of the field, when the goal is beyond it."""
        inner = field.inflate(-44, -44)
        goal = pygame.Vector2(view.to_pixel(game.bound_for)) + field.topleft
        way = goal - inner.center
        beyond = max(abs(way.x) / max(inner.width, 1), abs(way.y) / max(inner.height, 1)) * 2
        if beyond > 1:
            tip, back = way / beyond + inner.center, way.normalize() * -18
            wings = [tip + back.rotate(-28), tip + back * 0.65, tip + back.rotate(28)]
            pygame.draw.polygon(self._screen, GOLD, [tip, *wings])
            pygame.draw.aalines(self._screen, GOLD, True, [tip, *wings])

    def wound(self, field: pygame.Rect, strength: float) -> None:
        """A red flash, from 0 to 1."""
        if strength > 0:
            self._screen.fill((round(45 * strength), 0, 0), field, pygame.BLEND_RGB_ADD)

    def message(self, game: Game, paused: bool) -> None:
        """The end of the game, a pause, or at first the aim."""
        # High up, so that it does not hide the player.
        x, y = self._screen.get_width() // 2, BAR + 78
        if game.outcome or paused:
            title, colour = {
                "escaped": ("You got away", GOLD[:3]),
                "won": ("You won", GOLD[:3]),
                "caught": ("You fell" if game.fight else "Caught", _RED),
                None: ("Paused", _TEXT),
            }[game.outcome]
            advice = "Press R to play again" if game.outcome else "Press P to go on"
            self._shade(pygame.Rect(x - 220, y - 64, 440, 128))
            self._write(title, self._large, colour, center=(x, y - 16))
            self._write(advice, self._plain, _DIM, center=(x, y + 32))
        elif game.world.time < _HINT_SECONDS:
            hint = game.setting.scene.hint
            half = math.ceil(self._plain.size(hint)[0] / 2) + 16
            box = self._shade(pygame.Rect(x - half, BAR + 14, 2 * half, 36))
            self._write(hint, self._plain, _TEXT, center=box.center)

    def announce(self, text: str, good: bool) -> None:
        """Say what came of an edit. Bad news stays until the next."""
        self._news, self._good, self._announced_at = text, good, pygame.time.get_ticks()

    def announcement(self) -> None:
        """The latest news, above the controls."""
        stale = self._good and pygame.time.get_ticks() - self._announced_at > _NEWS_MILLISECONDS
        if self._news and not stale:
            width, height = self._screen.get_size()
            words, colour = self._news[:600].replace("\0", " "), _GREEN if self._good else _RED
            picture = self._plain.render(words, True, colour, wraplength=max(width - 80, 80))
            box = picture.get_rect(midbottom=(width // 2, height - BAR - 20))
            self._shade(box.inflate(28, 18))
            self._screen.blit(picture, box)

    def _write(
        self, text: str, font: pygame.font.Font, colour: tuple[int, ...], **place: tuple[int, int]
    ) -> pygame.Rect:
        picture = font.render(text, True, colour)
        box = picture.get_rect(**place)
        self._screen.blit(picture, box)
        return box

    def _meter(self, box: pygame.Rect, share: float, colour: tuple[int, ...]) -> None:
        pygame.draw.rect(self._screen, (40, 46, 60), box, border_radius=4)
        if width := round(box.width * min(share, 1.0)):
            pygame.draw.rect(self._screen, colour, (*box.topleft, width, box.height), 0, 4)

    def _shade(self, box: pygame.Rect) -> pygame.Rect:
        sheet = pygame.Surface(box.size, pygame.SRCALPHA)
        pygame.draw.rect(sheet, (*_PANEL, 220), sheet.get_rect(), border_radius=8)
        self._screen.blit(sheet, box)
        return box


def _alarm(game: Game) -> tuple[str, tuple[int, ...]]:
    enemies = game.fight.foes if game.fight else game.world.enemies
    if watchers := sum(enemy.sees(game.player) for enemy in enemies):
        return f"Seen by {watchers}", _RED
    if seekers := sum(enemy.state in ("investigate", "search") for enemy in enemies):
        return f"{seekers} looking for you", state_colour("investigate")
    return "Unseen", _DIM
