"""Goes through every screen with no display, and prints what it saw as JSON.

Panda3D allows one window for each process, so test_window.py runs this as a script.
"""

import json
import math

import numpy as np
from night import look_at, put

from tripod_attack._options import Options
from tripod_attack._rules.story import NOTES
from tripod_attack._view.app import App
from tripod_attack._view.lighting import Mood
from tripod_attack._view.menus import page
from tripod_attack._view.window import open_window
from tripod_attack._village import plan

base = open_window((480, 270), offscreen=True)
app = App(base, Options(seed=1, quality="low"))
seen = {}


def run(seconds, until=lambda: False):
    for _ in range(round(seconds * 10)):
        app.frame(0.1)
        if until():
            break


def tap(*keys):
    for key in keys:
        base.messenger.send("key-down", [key])
        base.messenger.send("key-up", [key])
        run(0.1)


def choose(name):
    names = [choice.name for choice in app.menu.choices]
    tap(*["arrow_down"] * ((names.index(name) - app.menu.chosen) % len(names)), "enter")


def picture():
    for _ in range(2):
        base.graphicsEngine.render_frame()
    shot = np.frombuffer(base.win.get_screenshot().get_ram_image_as("RGB"), np.uint8)
    return shot.reshape(270, 480, 3).astype(float)


def reddening(mood):
    """How much redder a mood makes the middle of the picture, where the arcs are, and a corner."""
    shots = []
    for each in (Mood(), mood):
        app._theatre.landscape.set_mood(game.player.eye, 0, each)
        shots.append(picture() @ (1, -1, 0))
    change = shots[1] - shots[0]
    return change[65:205, 170:310].mean(), change[-30:, -30:].mean()


def look(name):
    shot = picture()
    seen[name] = {
        "screen": app.screen.name,
        "choices": [choice.name for choice in app.menu.choices] if app.menu else [],
        "light": float(np.median(shot)),
        "contrast": float(shot.std()),
        "drawn": base.render.find_all_matches("AI/**/+GeomNode").get_num_paths(),
    }


look("title")
choose("New game")
look("village")
game = app.session.game
put(game, -4.6, -110.5)
look_at(game, game.leads[0].at)
tap("e")
look("note")
tap("escape", "f3")
look("debug")
tap("f3")
put(game, *plan.SURGERY.spot(-1, 2))
game.player.heading = game.player.pitch = 0
run(0.5)
look("interior")
seen["pain"] = reddening(Mood(hurt=1))
tap("f")
look("torch")
tap("escape")
choose("Save")
saved_at = game.player.at
choose("Settings")
choose("Quality")
look("medium")
tap("arrow_left", "escape", "escape")
put(game, *plan.HOLLOW[:2])
run(12, lambda: app.menu)
look("died")
choose("Continue from the last save")
game = app.session.game
seen["continued"] = math.dist(game.player.at, saved_at) < 0.01 and game.player.torch
game.player.cells, game.target.health, game.world.pools[0].enabled = 3, 1e6, False
for _ in range(3):
    x, y, _ = game.martians.hood
    put(game, x * 0.4, y * 0.4)
    look_at(game, game.martians.hood)
    tap("mouse3")
    run(7.1)
run(5, lambda: app.menu)
look("won")
seen["lowest line"] = min(
    page(base, note).get_child(2).get_tight_bounds()[0].z for note in NOTES.values()
)
choose("Quit")
seen["running"] = app.running
print(json.dumps(seen))
