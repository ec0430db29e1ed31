"""The bake's refusals, progress, threads and cache."""

import os
import warnings

import numpy as np
import pytest
from bake_levels import arrays, bake, box, flipped, house, level_of, sheet, village, wall

import lurker
from lurker.navigation import voxels
from lurker.navigation.voxels import _cache, _pipeline

YARD = np.concatenate([sheet(-12, -12, 12, 12, -1), house()])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: lurker.Level.from_triangles(*arrays(sheet(0, 0, 20, 20)), up="y"), "up axis"),
        (
            lambda: lurker.Level.from_triangles(*arrays(box(0, 0, 0, 20, 20, 0.3)), up="y"),
            "up axis",
        ),
        (lambda: level_of(YARD / 100), "too small.*units_per_metre"),
        (lambda: level_of(YARD * 1000), "too large.*units_per_metre"),
        (lambda: level_of(YARD * 100), "too large"),
        (lambda: level_of(YARD, sheet(-1500, -1500, 1500, 1500, 99)), "sky box"),
        (lambda: level_of(*[sheet(0, 0, 25, 25)] * 2000), "too tangled"),
        (lambda: level_of(sheet(0, 0, 9, 9, 0, 15)), "steeper than 45"),
        (lambda: level_of(sheet(0, 0, 30, 0.5), sheet(0, 0, 0.5, 30)), "too narrow"),
        (lambda: level_of(sheet(0, 0, 9, 9), barriers=[0, 1]), "barrier"),
        (lambda: level_of(sheet(0, 0, 9, 9), cover=[0, 1]), "cover"),
    ],
)
@pytest.mark.filterwarnings("ignore::lurker.LurkerWarning")
def test_a_level_that_cannot_be_baked_says_why(make, cause):
    with pytest.raises(lurker.BadValueError, match=cause):
        make().navmesh(radius=0.4)


def test_far_parts_and_huge_walls_cost_only_the_ground_that_there_is():
    nav = bake(
        sheet(0, 0, 10, 10), sheet(1900, 1900, 1910, 1910), wall((-1900, 5), (1900, 5), -1900, 1900)
    )
    assert [round(island.area) for island in nav.islands] == [85, 39, 39]


def test_a_tower_of_many_floors_has_them_all():
    nav = bake(*(box(0, 0, 3 * n - 0.2, 30, 30, 3 * n) for n in range(30)))
    assert [round(island.area) for island in nav.islands] == [853] * 30


def test_the_number_of_threads_changes_nothing(monkeypatch):
    triangles, _ = village(75, 75)
    results = []
    for cores in (1, 5):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        nav = bake(triangles)
        results.append((nav.polygons, nav.random_points(200, seed=1).tolist()))
    assert results[0] == results[1]


@pytest.mark.parametrize(("patience", "shown"), [(0.0, True), (1e9, False)])
def test_only_a_long_bake_shows_progress(monkeypatch, patience, shown):
    bake(YARD)
    monkeypatch.setattr(_pipeline, "_QUIET_SECONDS", patience - 1)
    reports = []
    lurker.on_progress(lambda task, done: reports.append(done))
    try:
        bake(sheet(0, 0, 60, 60))
    finally:
        lurker.on_progress(None)
    assert reports == sorted(reports)
    assert (len(reports) > 3 and reports[-1] == 1) if shown else not reports


@pytest.fixture
def stored(monkeypatch, tmp_path):
    """Turns the cache on, in a folder of its own, and lists the real bakes."""
    bakes = []
    monkeypatch.delenv("LURKER_BAKE_CACHE")
    monkeypatch.setattr(_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(voxels, "bake_soup", lambda *a: bakes.append(a) or _pipeline.bake_soup(*a))
    return bakes


def test_a_body_too_wide_for_a_doorway_is_warned_of_each_time(stored):
    rooms = sheet(0, 0, 20, 8), wall((12, 0), (12, 3.5)), wall((12, 4.5), (12, 8))
    for _ in range(2):
        with pytest.warns(lurker.LurkerWarning, match=r"cuts the level apart.* at \(1[2-9]"):
            bake(*rooms, radius=0.6)
    with warnings.catch_warnings(action="error"):
        bake(*rooms, radius=0.4)
        bake(*rooms, wall((12, 3), (12, 5)), radius=0.6)


def test_a_stored_bake_is_the_same_as_a_fresh_one(stored):
    fresh, again = bake(YARD), bake(YARD)
    assert len(stored) == 1
    assert again.polygons == fresh.polygons
    assert np.array_equal(again.random_points(500, seed=1), fresh.random_points(500, seed=1))


def test_any_change_is_baked_afresh(stored, monkeypatch):
    bake(YARD)
    for change in ({"radius": 0.39}, {"height": 1.7}, {"climb": 0.3}, {"slope": 44}):
        bake(YARD, **change)
    bake(YARD * (1, 1, 1.001))
    bake(flipped(YARD))
    level_of(YARD, cover=[5]).navmesh(radius=0.4)
    monkeypatch.setattr(_cache, "version", lambda folder: b"another")
    bake(YARD)
    assert len(stored) == 9


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:],
    ],
    ids=["empty", "cut short", "one bit"],
)
def test_a_damaged_bake_is_replaced(stored, tmp_path, damage):
    fresh = bake(YARD)
    (file,) = (tmp_path / "bakes").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert bake(YARD).polygons == fresh.polygons == bake(YARD).polygons
    assert len(stored) == 2


def test_a_cache_that_cannot_be_written_is_done_without(stored, tmp_path):
    (tmp_path / "bakes").write_text("in the way")
    assert bake(YARD).polygons == bake(YARD).polygons
    assert len(stored) == 2


def test_the_cache_drops_what_was_used_longest_ago(stored, tmp_path, monkeypatch):
    monkeypatch.setattr(_cache, "_MOST_FILES", 2)
    for side in (5, 6, 5, 7, 5):
        bake(sheet(0, 0, side, side))
        for file in (tmp_path / "bakes").iterdir():
            os.utime(file, (0, file.stat().st_mtime - 60))
    assert (len(stored), len(list((tmp_path / "bakes").iterdir()))) == (3, 2)
