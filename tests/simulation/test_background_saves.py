"""A save in the background is the save of the moment at which it was asked for."""

import collections
import threading

import numpy as np
import pytest
from pinned import sites
from support import python

import lurker
from lurker.brains import RUNNING, action, parallel, wait
from lurker.simulation.saving import _background

PRESETS = ["guard", "guard_tree", "zombie", "scout", "mother", "stalker"]
PRESETS += ["soldier", "archer", "charger", "boss", "jumper"]


@pytest.fixture
def gate(monkeypatch):
    """Holds the saving thread back until it is set."""
    opened, to_bytes = threading.Event(), _background._Copy.to_bytes
    monkeypatch.setattr(
        _background._Copy, "to_bytes", lambda *args: opened.wait(60) and to_bytes(*args)
    )
    yield opened
    opened.set()


def fight():
    world = lurker.World(sites.yard(), seed=3)
    player = world.add_target((3, 3), health=1e6)
    for n, name in enumerate(PRESETS * 2):
        world.spawn(name, (6 + 1.3 * n, 21), target=player, group="pack" if n % 3 else None)
    world.add_door((30, 10, 1, 2), opened_by="guard")
    world.add_pool("zombie", size=4, home=(8, 23))
    world.add_director("zombie", view_range=5)
    world.add_light(player, 6)
    return world, player, world.add_obstacle((12, 23, 1, 1))


def test_it_equals_an_ordinary_save_whatever_happens_next(gate, tmp_path):
    world, player, crate = fight()
    first, gone, notes = world.enemies[0], world.enemies.pop(), {"seen": [(1.0, 2.0)], 3: {1, 2}}
    world.despawn(gone)
    first.blackboard.update(
        notes=notes, who={player: gone}, grid=np.zeros(3), log=collections.deque([1], 3)
    )
    for round in range(8):
        world.run(1.1)
        world.noise((10, 20), 30)
        world.send("rally")
        gate.clear()
        world.save(tmp_path / "ordinary")
        saving = world.save_in_background(tmp_path / "background")
        notes["seen"].append(round)
        first.blackboard["grid"] += 1
        first.blackboard["log"].append(round)
        player.warp((3 + 4 * round, 3 + 20 * (round % 2)))
        crate.position = (13 + round, 23)
        world.add_area((round, 5, 1, 1), f"mud {round}")
        world.enemies[-1].damage(1e6, by=player)
        world.run(0.7)
        assert not saving.done()
        gate.set()
        assert saving.result() is None
        assert (tmp_path / "background").read_bytes() == (tmp_path / "ordinary").read_bytes()


@pytest.mark.parametrize("notes", [tuple, list, lambda: ([],), lambda: {"deep": []}])
def test_it_holds_a_running_action_as_it_was(notes, gate, tmp_path):
    @action
    def count(enemy, run):
        run.data["thinks"] = run.data.get("thinks", 0) + 1
        held = run.data.setdefault("notes", notes())
        for part in (held, *(held.values() if isinstance(held, dict) else held)):
            if isinstance(part, list):
                part.append(run.now)
        run.wake_in(0.1)
        return RUNNING

    brains = {"one": count, "both": parallel(count, wait(0.5))}
    world = lurker.World(sites.yard(), brains=brains)
    for n, name in enumerate(brains):
        world.spawn("guard", (6 + 2 * n, 21), brain=name)
    world.run(0.3)
    world.save(tmp_path / "ordinary")
    saving = world.save_in_background(tmp_path / "background")
    world.run(0.5)
    gate.set()
    saving.result()
    assert (tmp_path / "background").read_bytes() == (tmp_path / "ordinary").read_bytes()


def test_saves_are_written_in_order_and_a_load_waits_for_them(tmp_path):
    world, file = fight()[0], tmp_path / "slot"
    for _ in range(7):
        world.run(0.1)
        world.save_in_background(file)
    assert lurker.World.load(file).fingerprint() == world.fingerprint()
    older = world.save_in_background(file)
    world.run(0.1)
    world.save(file)
    older.result()
    assert lurker.World.load(file).fingerprint() == world.fingerprint()


def test_a_failure_is_reported_and_loses_nothing(tmp_path):
    world, file = fight()[0], tmp_path / "slot"
    with pytest.warns(lurker.LurkerWarning, match="does not exist"):
        error = world.save_in_background(tmp_path / "nowhere" / "slot").exception()
    assert isinstance(error, lurker.BadFileError)

    world.save(file)
    kept, notes = file.read_bytes(), world.enemies[0].blackboard
    notes["raw"] = b"bytes"
    with pytest.warns(lurker.LurkerWarning, match=r"blackboard\['raw'\]"):
        error = world.save_in_background(file).exception()
    assert isinstance(error, lurker.BadValueError)
    for bad in (object(), notes):
        notes["raw"] = bad
        with pytest.raises(lurker.BadValueError, match=r"Enemy 2 .*blackboard"):
            world.save_in_background(file)
    assert file.read_bytes() == kept
    assert [each.name for each in tmp_path.iterdir()] == ["slot"]


def test_a_value_that_will_change_type_gives_the_usual_warning(tmp_path):
    world = fight()[0]
    world.enemies[0].blackboard["at"] = collections.namedtuple("At", "x y")(1, 2)
    with pytest.warns(lurker.LurkerWarning, match=r"blackboard\['at'\]"):
        world.save_in_background(tmp_path / "slot").result()
    assert lurker.World.load(tmp_path / "slot").enemies[0].blackboard == {"at": (1, 2)}


def test_a_game_that_quits_at_once_still_gets_its_file(tmp_path):
    script = """
import os, sys, lurker
world = lurker.World(lurker.Level.from_grid(["." * 20] * 5))
world.spawn("guard", (5, 2))
world.save_in_background("slot")
os.chdir("..")
sys.exit()
"""
    assert python("-c", script, cwd=tmp_path).returncode == 0
    assert len(lurker.World.load(tmp_path / "slot").enemies) == 1
