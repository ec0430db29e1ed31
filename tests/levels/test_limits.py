"""Too much input is refused by counting it, before any of it is read."""

import itertools

import pytest

import lurker
from lurker import Level

ROOM = [(0, 0), (9, 0), (0, 9)]


class Unread:
    """Fails the test if its content is looked at."""

    def __len__(self):
        return 5000

    def __iter__(self):
        pytest.fail("an item was read before the count was checked")


@pytest.mark.parametrize(
    "make",
    [
        lambda: Level.from_polygons(ROOM, [Unread()] * 500_001),
        lambda: Level.from_polygons(ROOM, itertools.repeat(Unread())),
        lambda: Level.from_polygons(ROOM, [Unread()] * 250_001, barriers=[Unread()] * 250_000),
        lambda: Level.from_polygons(ROOM, markers=itertools.repeat(Unread())),
        lambda: Level.from_grid([Unread()] * 5000),
        lambda: Level.from_triangles(Unread(), [Unread()] * 10_000_001),
    ],
    ids=["shapes", "endless shapes", "shapes in all", "markers", "cells", "triangles"],
)
def test_a_level_made_in_code(make):
    with pytest.raises(lurker.BadValueError, match="the limit is"):
        make()


def test_an_engines_rectangles():
    engine = pytest.importorskip("lurker.engines.pygame")
    with pytest.raises(lurker.BadValueError, match="the limit is 500,000"):
        engine.level_from_rects(itertools.repeat(Unread()), units_per_metre=32)
