"""Position queries."""

import math

import numpy as np
import pytest
from firefights import pillared, shielded, yard

import lurker
from lurker import debug, tactics
from lurker.tactics import Query

PUPPET = lurker.Profile(brain=None, sight={"range": 0})


def asking(level, at, threat=None):
    world = lurker.World(level)
    enemy = world.spawn(PUPPET, at)
    if threat:
        world.alert(threat, target=world.add_target(threat, footsteps=False))
    return world, enemy


def ramp(value, worst, best):
    return min(max((value - worst) / (best - worst), 0), 1)


@pytest.mark.parametrize("seed", range(8))
def test_the_ranking_is_what_brute_force_gives(seed):
    level = pillared(seed)
    start, threat, mate = map(
        tuple, level.navmesh().random_points(3, (20, 20), 12, seed=seed).tolist()
    )
    world, enemy = asking(level, start, threat)
    world.spawn(PUPPET, mate)
    query = Query(
        tactics.grid(9, spacing=1.3),
        tactics.path_length(most=10, score=(10, 0), weight=0.3),
        tactics.custom(lambda _, points: points[:, 0], score=(0, 40), weight=0.5),
        tactics.hidden_from(weight=1),
        tactics.distance("threat", least=3, score=(0, 20), weight=2),
        tactics.friend_distance(least=2),
        tactics.bearing(score=(0, 180), weight=-0.7),
    )
    ranking, scores = query.rank(enemy, 5), {}
    for point in map(tuple, ranking.candidates.tolist()):
        walk, away = world.path(start, point).length, math.dist(point, threat)
        turn = abs(
            np.angle(
                complex(*np.subtract(point, threat)) / complex(*np.subtract(start, threat)),
                deg=True,
            )
        )
        if walk <= 10 and away >= 3 and math.dist(point, mate) >= 2:
            scores[point] = 0.3 * ramp(walk, 10, 0) + point[0] / 80 + 2 * ramp(away, 0, 20)
            scores[point] += (not world.line_of_sight(threat, point)) - 0.7 * turn / 180
    assert len(scores) > 40
    assert ranking.scores == pytest.approx(sorted(scores.values(), reverse=True)[:5], abs=0.01)
    assert ranking.scores == pytest.approx([scores[point] for point in ranking.points], abs=0.01)


def test_costly_criteria_run_only_on_the_best_and_within_the_budget():
    _, enemy = asking(yard(40, 40), (20, 20))
    asked = []

    def note(_, points):
        asked.extend(points)
        return np.full(len(points), passes)

    query = Query(
        tactics.custom(note), tactics.grid(15), tactics.distance((30, 20), score=(30, 0)), budget=50
    )
    passes = True
    assert query.best(enemy) == pytest.approx((30, 20))
    assert len(asked) == 8
    passes, asked = False, []
    ranking = query.rank(enemy)
    assert not ranking
    assert len(asked) == ranking.reasons.count("note") == 50
    assert "lost: over the budget" in str(ranking)


def test_a_hedge_hides_but_leaves_a_line_of_fire():
    _, enemy = asking(yard(30, 30, (15, 20, 1, 3), hedges=[(15, 8, 1, 3)]), (20, 15), (5, 15))
    hedge, open_ground, wall = (17, 8.5), (17, 15), (17, 22.5)

    def passing(criterion):
        return set(Query(tactics.points([hedge, open_ground, wall]), criterion).rank(enemy).points)

    assert passing(tactics.hidden_from()) == {hedge, wall}
    assert passing(tactics.seen_from()) == {open_ground}
    assert passing(tactics.line_of_fire()) == {hedge, open_ground}


def test_light_height_and_markers():
    posts = [lurker.Marker(kind="post", position=at) for at in ((5, 5), (25, 5))]
    world, enemy = asking(lurker.Level.from_grid(["." * 30] * 10, markers=posts), (15, 5))
    world.ambient_light = 0
    world.add_light((5, 5), range=6)
    assert Query(tactics.markers("post"), tactics.light(score=(1, 0))).best(enemy) == (25, 5)
    corners = [(0, 0, 0), (30, 0, 6), (30, 30, 6), (0, 30, 0)]
    _, enemy = asking(
        lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up="z"), (15, 15, 3)
    )
    uphill = Query(tactics.ring(10), tactics.height("self", score=(0, 9))).best(enemy)
    assert uphill == pytest.approx((25, 15, 5), abs=0.2)


def test_ground_and_cover_spots_are_within_the_walk():
    world, enemy = asking(yard(40, 40, (22, 5, 1, 30), (16, 19, 1, 2)), (20, 20), (5, 20))
    spread = Query(tactics.ground(8)).rank(enemy).candidates
    assert len(spread) > 15
    assert all(world.path((20, 20), point).length <= 8.01 for point in spread)
    spots = Query(tactics.cover_spots(8)).rank(enemy).candidates
    assert len(spots) >= 2
    assert all(shielded(world, (5, 20), point) and point[0] < 22 for point in spots)


def test_with_no_threat_in_mind_it_falls_back_and_says_why():
    world, enemy = asking(yard(30, 30), (15, 15))
    world.add_target((5, 5))
    parts = (tactics.ring(5), tactics.hidden_from())
    assert Query(*parts).rank(enemy).problem == "it does not know where threat is"
    ranking = Query(*parts, fallback=Query(tactics.ring(3))).rank(enemy)
    assert ranking.fallbacks == 1
    assert math.dist(ranking.points[0], (15, 15)) == pytest.approx(3)


def test_claims_keep_others_off_and_the_holder_from_dithering():
    world, first = asking(yard(30, 30), (15, 15))
    second = world.spawn(PUPPET, (15, 17))
    query = Query(tactics.points([(10, 15), (20, 15)]), tactics.distance(score=(10, 0)))
    held = query.best(first, claim=True)
    other = query.best(second)
    assert other != held
    first.warp((15 + math.copysign(0.3, other[0] - 15), 15))
    assert query.best(first) == held
    first.damage(1e9)
    assert len(query.rank(second).points) == 2


def test_the_layer_says_why_candidates_lost_and_asking_changes_nothing():
    world, enemy = asking(yard(30, 30, (12, 13, 1, 4)), (16, 15), (5, 15))
    before = world.fingerprint()
    ranking = Query(tactics.ring(2, 6), tactics.hidden_from()).rank(enemy, 99)
    shapes = debug.shapes(world, layers="queries")
    assert [it.text for it in shapes if isinstance(it, debug.Label)] == ["hidden from threat"]
    assert sum(isinstance(it, debug.Dot) for it in shapes) == len(ranking.candidates) + 1
    assert world.fingerprint() == before


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Query(tactics.hidden_from()), "needs a generator"),
        (lambda: Query(tactics.ring), r"no bare function. Call it, as ring\(...\)"),
        (lambda: Query(3), "generators and criteria"),
        (lambda: tactics.distance("threat"), "does nothing"),
        (lambda: tactics.distance("treat", most=1), "threat"),
        (lambda: tactics.light(score=(1, 1)), "two different"),
        (lambda: tactics.grid(900, spacing=0.1), "Widen"),
        (lambda: Query(tactics.ring(2), tactics.custom(lambda _, points: points)), "shape"),
    ],
)
def test_mistakes_are_named(make, words):
    _, enemy = asking(yard(9, 9), (4, 4))
    with pytest.raises(lurker.BadValueError, match=words):
        make().best(enemy)
