"""What a game does not use is not imported."""

import re

from support import ROOT, python

GAME = """
import gc, sys, numpy, lurker, lurker.debug
level = lurker.Level.from_grid(["..........", "...####...", ".........."], cell=32)
world = lurker.World(level, seed=7)
world.add_target((48, 16))
guard = world.spawn("guard", (272, 80), route=[(272, 80), (272, 16), (48, 16)])
guard.blackboard["notes"] = numpy.zeros(2)
world.run(1)
list(lurker.debug.shapes(world))
world.save(sys.argv[1])
assert gc.isenabled() and not gc.get_freeze_count() > 10_000
print(*sys.modules)
"""
UNUSED = """
    PIL bs4 zstandard typer lurker.playtest lurker.debug._recording lurker.navigation.voxels
    lurker.navigation.flight._volume lurker.simulation.systems.side_view._system
"""


def test_a_plain_game_imports_no_other_features(tmp_path):
    done = python("-c", GAME, tmp_path / "game.save")
    assert done.returncode == 0, done.stderr
    loaded = set(done.stdout.split())
    assert "lurker.simulation.api._world" in loaded
    assert not loaded & set(UNUSED.split())
    assert "numba" in loaded or "numpy.ma" not in loaded


def test_importing_leaves_the_collector_as_the_game_set_it():
    code = """
import gc, lurker
gc.freeze()
frozen = gc.get_freeze_count()
lurker.Level
assert gc.isenabled() and frozen / 2 < gc.get_freeze_count() <= frozen
gc.disable()
lurker.World
assert not gc.isenabled()
"""
    done = python("-c", code)
    assert done.returncode == 0, done.stderr


def test_lurker_uses_no_part_of_numpy_that_a_frozen_game_may_lack():
    pattern = re.compile(r"\b(np|numpy)\.(f2py|fft|polynomial|random|testing)\b")
    files = [file for file in ROOT.glob("src/lurker/**/*.py") if file.name != "_pruning.py"]
    assert files
    assert not [file for file in files if pattern.search(file.read_text("utf-8"))]
