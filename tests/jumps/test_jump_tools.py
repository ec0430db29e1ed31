"""Jumps on real levels, in the disk cache, in ``lurker bake`` and in the audit."""

import numpy as np
import pytest
import trimesh
from jump_trials import soak
from jumping import FLOOR, deck, jumper, world_of
from PIL import Image
from ray_levels import box
from scenario_files import loaded
from support import python

from lurker.navigation.jumps import _finding
from lurker.playtest import audit


def write_level(folder, *meshes):
    """With y up, as OBJ files are read."""
    mesh = trimesh.util.concatenate(meshes)
    trimesh.Trimesh(mesh.vertices[:, [0, 2, 1]] * (1, 1, -1), mesh.faces).export(folder / "a.obj")
    return folder / "a.obj"


@pytest.mark.parametrize(("name", "island"), [("nav_test.obj", 0), ("zdm2.glb", 1)])
@pytest.mark.filterwarnings("ignore:.*cuts the level apart")
def test_jumpers_roam_a_real_level_and_touch_nothing(data, name, island):
    pytest.importorskip("embreex")
    result = soak(data / "meshes" / name, 30, 30, island)
    assert result.jumps > 10
    assert (result.late, result.crossings, result.stuck) == (0, 0, 0)


def test_jumps_are_cached_with_the_bake(monkeypatch):
    monkeypatch.delenv("LURKER_BAKE_CACHE", raising=False)
    trip = (2, 6, 3), (15, 6, 0), jumper(drop=4)
    first = world_of(FLOOR, deck(3)).path(*trip)
    monkeypatch.setattr(_finding, "find_jumps", None)
    assert first.complete
    assert world_of(FLOOR, deck(3)).path(*trip) == first


def test_the_bake_command_counts_and_draws_jumps(tmp_path):
    level, image = write_level(tmp_path, FLOOR, deck(3)), tmp_path / "a.png"
    result = python("-m", "lurker", "bake", level, "--drop-height", "4", "--image", image)
    assert "Jumps     0, and 10 drops" in result.stdout, result.stdout + result.stderr
    assert (np.array(Image.open(image).convert("RGB")) == (255, 110, 70)).all(axis=2).any()


@pytest.mark.parametrize(("player", "enemy", "count"), [(0, 0, 0), (1.5, 0, 1), (1.5, 1.5, 0)])
def test_the_audit_reports_a_perch(tmp_path, player, enemy, count):
    write_level(tmp_path, FLOOR, box((8, 4, 0), (11, 7, 1.2)), box((14, 4, 0), (17, 7, 4)))
    text = f"""
        level = "a.obj"
        [player]
        start = [1, 0, -1]
        goal = [19, 0, -11]
        jump_height = {player}
        [[enemies]]
        profile = "guard"
        at = [3, 0, -9]
        movement = {{ jump_height = {enemy} }}
    """
    faults = audit(loaded(tmp_path, text), seconds=1).faults
    assert [fault.kind for fault in faults] == ["perch"] * count
    assert all(fault.position[1] == pytest.approx(1.2, abs=0.05) for fault in faults)
