"""Deep in a sharp corner of thin walls, the nearest floor is outside it. News stays inside."""

import pytest
import shapely
from walking import box

import lurker

PEN = shapely.Polygon([(10, 10), (20, 9), (20, 11)])
TIP = (10.8, 10)


def penned():
    """A world with a wedge that is open at its wide end."""
    sides = [shapely.LineString([(10, 10), (20, y)]).buffer(0.02, 1) for y in (9, 11)]
    walls = [side.exterior.coords[:-1] for side in sides]
    return lurker.World(lurker.Level.from_polygons(box(0, 0, 30, 20), walls))


@pytest.mark.parametrize("y", [8, 12])
@pytest.mark.parametrize(("radius", "heard"), [(6, False), (25, True)])
def test_a_noise_there_has_to_go_round_by_the_opening(y, radius, heard):
    world = penned()
    for x in (10, 11):
        world.spawn(lurker.Profile(hearing={"muffled": 0}), (x, y))
    world.noise(TIP, radius)
    assert sum(isinstance(event, lurker.Heard) for event in world.run(0.5)) == 2 * heard


def test_a_search_for_a_target_that_was_there_starts_inside():
    world = penned()
    player = world.add_target(TIP, radius=0.05, footsteps=False)
    stalker = world.spawn("stalker", (2, 2), facing=(-1, 0), target=player)
    while stalker.belief is None and world.time < 1:
        world.step(1 / 60)
    belief = stalker.belief
    assert belief.chances[shapely.contains_xy(PEN, *belief.points.T)].sum() > 0.9
