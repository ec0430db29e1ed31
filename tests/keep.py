"""Write the files that a release is held to, and what it shows of them: ``tests/keep.py FOLDER``.

Run it with that release's code. A kept file is never rewritten, so the folder must be a new one.
"""

import json
import sys
import tempfile
from pathlib import Path

import msgspec
import night
from kept import showing
from kept.busy_game import SITES, Game
from pinned.readings import plain

import lurker
from tripod_attack._rules.game import Game as Night
from tripod_attack._rules.saving import save_game

SEQUEL_SECONDS = 8


def write(path, parts):
    """JSON with a line for each thing, so that it can be read and searched."""
    tables = [
        f"{json.dumps(part)}: {{\n"
        + ",\n".join(f" {json.dumps(name)}: {json.dumps(each)}" for name, each in things.items())
        + "\n}"
        for part, things in parts.items()
    ]
    Path(f"{path}.json").write_text("{\n" + ",\n".join(tables) + "\n}\n", "utf-8", newline="\n")


def keep_busy_game(site, folder, scratch):
    game = Game(site, scratch)
    game.play_up_to_the_save()
    game.world.save(save := folder / f"{site.name}.lurker")
    cast = {name: plain(each) for name, each in vars(game.cast).items()}
    parts = {"cast": cast, "places": showing.of_places(game.world, site)}
    parts["things"] = showing.of_world(game.world)
    events = showing.sequel(game.world, SEQUEL_SECONDS)
    firsts = {}
    for event in events:
        firsts.setdefault(
            f"{event['event']} {event.get('enemy') or event['victim']}", event["time"]
        )
    write(save, parts | {"first_times": firsts})

    game = Game(site, scratch)
    game.play_up_to_the_save()
    with lurker.debug.record(game.world, recording := folder / f"{site.name}.rec"):
        game.play_on()
    write(recording, {"things": showing.of_recording(lurker.debug.Recording(recording))})


def keep_tripod_attack(folder):
    """Chasers are out, the torch is lit, a note is read, a door is shut and a cell flies."""
    game = Night.new("hard", 4)
    game.player.cells, game.target.health = 2, 1000
    note = next(thing for thing in game.state.things if thing.kind == "note")
    night.put(game, *note.at[:2])
    night.look_at(game, note.at)
    night.press(game, use=True)
    game.player.heading = 0
    game.doors.swing(next(iter(game.doors.whole)), [])
    night.put(game, 2, -52)
    night.press(game, torch=True)
    night.play(game, 20, lambda: game.martians.chasers)
    night.play(game, 1.5)
    night.press(game, throw="cell", pitch=50)
    save_game(game, save := folder / "tripod-attack.zip")
    state = json.loads(msgspec.json.encode(game.state))
    write(save, {"state": state, "things": showing.of_world(game.world)})


if __name__ == "__main__":
    (kept := Path(sys.argv[1])).mkdir()
    with tempfile.TemporaryDirectory(prefix="game-") as profiles:
        for each in SITES.values():
            keep_busy_game(each, kept, profiles)
    keep_tripod_attack(kept)
