"""Write the files that this release is held to, and what it shows of them, in ``kept/VERSION``.

A kept file is never rewritten once it is released. Until then, ``--again`` replaces the folder.
"""

import argparse
import json
import shutil
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

import msgspec
import night
from kept import fighting_game, showing, showing_fights
from kept.busy_game import SITES, Game
from pinned.readings import plain
from support import ROOT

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


def keep_fight(site, folder):
    game = fighting_game.new(site)
    game.play_up_to_the_save()
    game.world.save(save := folder / f"fight-{site.name}.lurker")
    cast = {name: plain(each) for name, each in vars(game.cast).items()}
    parts = {"cast": cast, "things": showing_fights.of_world(game.world)}
    write(save, parts | {"first_times": showing_fights.first_times(game.world, SEQUEL_SECONDS)})

    game = fighting_game.new(site)
    game.play_up_to_the_save()
    with lurker.debug.record(game.world, recording := folder / f"fight-{site.name}.rec"):
        game.play_on()
    write(recording, {"things": showing.of_recording(lurker.debug.Recording(recording))})


def keep_text_files(folder):
    texts = {"ogre.toml": fighting_game.OGRE.to_toml(), "ambush.toml": fighting_game.SCENARIO}
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8", newline="\n")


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", action="store_true", help="replace this version's files")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    kept = showing.Release(version).folder
    if not parser.parse_args().again and kept.exists():
        parser.error(f"{kept} exists. If {version} is not yet released, give --again.")
    if (installed := metadata.version("lurker")) != version:
        parser.error(f"recordings would name {installed}, not {version}. Run: pip install -e .")
    with tempfile.TemporaryDirectory(prefix="game-") as scratch:
        (new := Path(scratch, "kept")).mkdir()
        for site in SITES.values():
            keep_busy_game(site, new, scratch)
        for site in fighting_game.SITES.values():
            keep_fight(site, new)
        keep_text_files(new)
        keep_tripod_attack(new)
        shutil.rmtree(kept, ignore_errors=True)
        shutil.copytree(new, kept)


if __name__ == "__main__":
    main()
