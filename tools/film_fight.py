"""Film the demo's window for the README, with scripted controls: ``python tools/film_fight.py``."""

import math
import os
from pathlib import Path

import pygame
from PIL import Image

from lurker.apps._demo._game import Controls, Game, Setting
from lurker.apps._demo._scenes import SCENES
from lurker.apps._demo._window import Window
from lurker.playtest import Scenario

HERE = Path(__file__).parent
SIZE, SECONDS, RATE, SEED = (880, 490), 11, 25, 0
RING = 7  # metres from the boss, at which the player circles


class Scripted(Window):
    """The player circles the boss, and shoots at it."""

    def _draw(self, field: pygame.Rect) -> None:
        """With no hint in the way, and no red flash, which would spoil a GIF's few colours."""
        self._flash, self._hud.message = 0.0, lambda *_: None
        super()._draw(field)

    def _controls(self) -> Controls:
        game = self.game
        boss = max(game.fight.foes, key=lambda foe: foe.radius)
        outward = pygame.Vector2(game.player.position) - boss.position
        way = outward.normalize().rotate(90 + 45 * math.tanh(outward.length() - RING))
        return Controls(tuple(way), "run", shoot_at=boss.position)


def main():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    pygame.font.init()
    screen, scenario = pygame.display.set_mode(SIZE), Scenario.load(HERE / "fight.toml")
    window = Scripted(screen, Game(Setting(scenario.level, SCENES["arena"], SEED, None, scenario)))
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_m))  # Show the whole level.
    frames = []
    for _ in range(SECONDS * RATE):
        window.frame(1 / RATE)
        frames.append(Image.frombytes("RGB", SIZE, pygame.image.tobytes(screen, "RGB")))
    # One palette for all, so that what keeps still is stored once.
    samples = frames[::RATE]
    strip = Image.frombytes(
        "RGB", (SIZE[0], SIZE[1] * len(samples)), b"".join(map(Image.Image.tobytes, samples))
    )
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    gif = HERE.parent / "docs" / "images" / "fight.gif"
    first.save(gif, save_all=True, append_images=rest, duration=1000 // RATE, loop=0)


if __name__ == "__main__":
    main()
