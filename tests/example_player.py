"""Plays an example: ``python example_player.py EXAMPLE SCRIPT FOLDER``.

The example runs untouched. Only the engine's clock and keyboard are replaced: SCRIPT is JSON, a
list of [keys held, frames], and FOLDER gets the last frame and the events that the game was given.
"""

import collections
import json
import runpy
import sys
from pathlib import Path

import lurker

RATE = 60
DRAWN = 30
"""One frame in so many is drawn, since OpenGL without a graphics card is slow."""


def frames(script):
    """For each frame: the keys pressed, those released, those held, and whether to draw it."""
    held, left = set(), sum(count for _, count in script)
    for keys, count in script:
        for _ in range(count):
            left -= 1
            yield set(keys) - held, held - set(keys), (held := set(keys)), left % DRAWN == 0


def in_pygame(script, picture):
    import pygame

    steps, down = frames(script), collections.defaultdict(bool)

    class Clock:
        def tick(self, rate):
            if (step := next(steps, None)) is None:
                pygame.image.save(pygame.display.get_surface(), picture)
                pygame.event.post(pygame.Event(pygame.QUIT))
                return 0
            for key in step[0]:
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))
            down.clear()
            down.update({pygame.key.key_code(key): True for key in step[2]})
            return 1000 / RATE

    pygame.time.Clock, pygame.key.get_pressed = Clock, lambda: down


def in_arcade(script, picture):
    import arcade

    def run():
        window = arcade.get_window()
        for pressed, released, _, drawn in frames(script):
            for event, keys in (("on_key_press", pressed), ("on_key_release", released)):
                for key in keys:
                    getattr(window, event)(getattr(arcade.key, key.upper()), 0)
            window.on_update(1 / RATE)
            if drawn:
                window.on_draw()
        arcade.get_image().convert("RGB").save(picture)

    arcade.run = run


def in_panda3d(script, picture):
    from direct.showbase.ShowBase import ShowBase
    from panda3d.core import ClockObject, Filename, PNMImage, load_prc_file_data

    def run(base):
        base.clock.mode, base.clock.dt = ClockObject.M_non_real_time, 1 / RATE
        for pressed, released, _, drawn in frames(script):
            for keys, suffix in ((pressed, ""), (released, "-up")):
                for key in keys:
                    send(base, key, suffix)
            base.win.active = drawn
            base.taskMgr.step()
        base.graphicsEngine.render_frame()
        image = PNMImage()
        base.win.get_screenshot(image)
        image.remove_alpha()
        image.write(Filename.from_os_specific(picture))

    def send(base, key, suffix):
        """What Panda3D's button thrower sends for a key."""
        base.messenger.send(f"{key}{suffix}")
        base.messenger.send(f"raw-{key}{suffix}")
        base.messenger.send("buttonUp" if suffix else "buttonDown", [key])

    load_prc_file_data("", "audio-library-name null\nsync-video false")
    ShowBase.run = run


PLAYERS = {"pygame": in_pygame, "arcade": in_arcade, "panda3d": in_panda3d, "ursina": in_panda3d}


def main(example, script, folder):
    events, step = [], lurker.World.step

    def noted(world, dt):
        happened = step(world, dt)
        events.extend((each.time, getattr(each, "new", type(each).__name__)) for each in happened)
        return happened

    lurker.World.step = noted
    PLAYERS[Path(example).stem.partition("_")[0]](json.loads(script), f"{folder}/screen.png")
    runpy.run_path(example, run_name="__main__")
    Path(folder, "events.json").write_text(json.dumps(events))


if __name__ == "__main__":
    main(*sys.argv[1:])
