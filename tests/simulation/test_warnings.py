"""Warnings speak only of bodies that the game made."""

import warnings

import pytest

import lurker
from lurker import Profile, World, debug

HERE, THERE = (100, 100), (540, 100)


@pytest.fixture
def level():
    """Two rooms, joined by a slit of 12 pixels. The default body is 19.2 pixels wide."""
    walls = [[(310, y), (330, y), (330, y + 154), (310, y + 154)] for y in (0, 166)]
    outline = [(0, 0), (640, 0), (640, 320), (0, 320)]
    return lurker.Level.from_polygons(outline, walls, units_per_metre=32)


@pytest.fixture
def said():
    """A function that gives the subject of each warning so far."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield lambda: [str(each.message).partition(" cuts the level apart")[0] for each in caught]


def listener(radius, **movement):
    return Profile.preset("guard").replace(
        body={"radius": radius}, hearing={"through_walls": False}, movement=movement
    )


def test_the_mesh_that_carries_sound_is_not_warned_of(level, said, tmp_path):
    world = World(level)
    world.spawn(listener(0.5), HERE)
    world.spawn(listener(0.1, navmesh=False), THERE)
    world.step(0.1)
    assert said() == ["A body of radius 0.5 m (16 units)"]
    world.save(tmp_path / "game")
    World.load(tmp_path / "game")
    assert said() == ["A body of radius 0.5 m (16 units)"] * 2


def test_questions_and_drawing_are_not_warned_of_but_a_later_body_of_that_size_is(level, said):
    world = World(level)
    debug.shapes(world, layers=["navmesh"])
    assert not world.path(HERE, THERE).complete
    world.add_link(HERE, (200, 200))
    assert said() == []
    world.spawn(Profile(), HERE)
    world.spawn("guard", THERE)
    assert said() == ["A body of radius 0.3 m (9.6 units)"]


def test_a_target_is_warned_of_once_it_slides(level, said):
    player = World(level).add_target(HERE, radius=16)
    assert said() == []
    player.slide((1, 0))
    player.slide((1, 0))
    assert said() == ["A body of radius 0.5 m (16 units)"]
