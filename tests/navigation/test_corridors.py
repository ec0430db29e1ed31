"""Corridors from searches and floods, as the crowd's kernels ask for them."""

import itertools
import math

import numpy as np
import pytest
from mesh_oracles import random_level

from lurker._jit import Floats, Ints, Table, kernel, table
from lurker.geometry._frame import Inner
from lurker.geometry._vectors import Vec3
from lurker.levels._level import geometry_of
from lurker.navigation._astar import Stint
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._locate import nearest
from lurker.navigation._mesh import EVEN, NONE, Mesh
from lurker.navigation._open_list import node_count
from lurker.navigation._search import (
    Lead,
    Route,
    Search,
    find_corridor,
    flood,
    follow_field,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*cuts the level apart")


@kernel
def route_between(
    mesh: Mesh, search: Search, field: Table[Lead], a: Inner, b: Inner, costs: Floats, out: Ints
) -> Route:
    start, goal = nearest(mesh, Vec3(*a), math.inf, NONE), nearest(mesh, Vec3(*b), math.inf, NONE)
    if len(field) == 0:
        return find_corridor(mesh, search, start, goal, costs, out)
    waiting = flood(mesh, search, goal, costs, field, Stint(math.inf, 7, 0))
    while waiting:
        waiting = flood(mesh, search, goal, costs, field, Stint(math.inf, 7, waiting))
    return follow_field(mesh, field, start, goal, costs, out)


@pytest.mark.parametrize("flooding", [False, True])
def test_corridors_are_unbroken_however_little_room_they_have(flooding):
    level = random_level(3)[0]
    live = DynamicMesh(level.navmesh())
    places = (
        geometry_of(level).frame.points_in(live.nav.random_points(120, seed=3), "places").tolist()
    )
    live.block(0, np.array([(9.8, -1), (10.2, -1), (10.2, 21), (9.8, 21)]), 0, 0)
    live.link(0, (9.2, 13.0, 0.0), (10.8, 13.0, 0.0), False, 0)
    live.refresh()
    mesh, links_taken, refusals = live.mesh, 0, 0
    field = table(Lead, node_count(mesh) if flooding else 0)
    for a, b in itertools.pairwise(map(tuple, places)):
        whole = np.zeros(500, np.int32)
        route = route_between(mesh, live.search, field, a, b, EVEN, whole)
        assert route.complete == live.reachable(a, b)
        if not route.complete:
            refusals += 1
            continue
        assert route.length == pytest.approx(live.path(a, b).length, rel=0.2)
        assert (whole[0], whole[route.count - 1]) == (live.nearest(a, 9)[0], live.nearest(b, 9)[0])
        for here, there in itertools.pairwise(whole[: route.count].tolist()):
            if there < 0:
                links_taken += 1
                assert mesh.links[~there][["polygon", "open"]].item() == (here, True)
            elif here < 0:
                assert mesh.links[~here]["neighbour"] == there
            else:
                first, count = mesh.polygons[here][["first", "count"]].item()
                assert there in mesh.edges["neighbour"][first : first + count]
        for room in range(1, route.count):
            part = np.zeros(room, np.int32)
            short = route_between(mesh, live.search, field, a, b, EVEN, part)
            assert (short.complete, short.whole) == (True, False)
            assert short.count == room - (whole[room - 1] < 0)
            assert np.array_equal(part[: short.count], whole[: short.count])
            assert short.end.polygon == part[short.count - 1]
    assert links_taken > 5
    assert refusals > 5
