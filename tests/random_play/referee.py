"""Checking with shapely that no body passes through a wall, a shut door or an obstacle."""

import copy

import numpy as np
import shapely

import lurker
from random_play.sites import Solid

_DOOR_THICKNESS = 0.1
_ON_A_FACE = 1e-6


class Referee:
    """Follows the bodies of one world. A body may leave only what it is already inside."""

    def __init__(self, site, world):
        self.site, self.world = site, world
        self.cells = None if site.cells is None else site.cells.copy()
        self._built = {}  # the number of the call that built each cell
        self._calls = 0
        self._bodies, self._places, self._excused = [], np.zeros((0, 3)), set()
        self._fixed = self._tree = self._solids = self._fixtures = None

    def copy_for(self, world):
        """A referee for a loaded copy of the world."""
        twin = copy.copy(self)
        twin.world, twin.cells, twin._built = world, copy.copy(self.cells), dict(self._built)
        twin._bodies, twin._places, twin._excused = [], np.zeros((0, 3)), set()
        return twin

    def excuse(self, body):
        """A body has been teleported, so its next move is not checked."""
        self._excused.add(body)

    def note_cells(self, cells, solid):
        self._calls += 1
        for column, row in cells:
            if solid and not self.cells[row, column]:
                self._built[column, row] = self._calls
            elif not solid:
                self._built.pop((column, row), None)
            self.cells[row, column] = solid
        self._fixed = self._fixtures = None

    def note_fixtures(self):
        """Take in the doors and obstacles as they now are."""
        blocking = [door for door in self.world.doors if not door.open]
        blocking += [each for each in self.world.obstacles if each.blocks != "sight"]
        fixtures = [each.outline for each in blocking]
        if fixtures != self._fixtures:
            self._fixed = self._fixed or self._walls_and_cells()
            self._fixtures = fixtures
            self._solids = [*self._fixed, *((_solid_of(outline), None) for outline in fixtures)]
            self._tree = shapely.STRtree([solid.shape for solid, _ in self._solids])

    def watch(self, events=()):
        """Check every body's move since the last look."""
        world = self.world
        for event in events:
            if isinstance(event, lurker.LinkStarted | lurker.LinkFinished):
                self.excuse(event.enemy)
        bodies = [*world.enemies, *world.targets]
        places = np.zeros((len(bodies), 3))
        given = [world.positions, *([target.position] for target in world.targets)]
        places[:, : world.level.dimensions] = np.concatenate(given)
        before = self._places
        if bodies != self._bodies:
            known = dict(zip(self._bodies, before, strict=True))
            before = [known.get(body, place) for body, place in zip(bodies, places, strict=True)]
            before = np.reshape(before, (-1, 3))
        moved = np.flatnonzero((before != places).any(axis=1))
        lines = shapely.linestrings(np.stack([before[moved, :2], places[moved, :2]], axis=1))
        steps = np.abs(places - before)[moved]
        suspects = {*self._tree.query(lines, "intersects")[0].tolist()}
        suspects.update(np.flatnonzero(steps[:, 2] > 0.5 + steps[:, :2].sum(axis=1)).tolist())
        for row in moved[sorted(suspects)]:
            if bodies[row] not in self._excused and _walks(bodies[row]):
                self.check(bodies[row], before[row], places[row])
        self._bodies, self._places, self._excused = bodies, places, set()

    def check(self, what, start, end):
        """Raise if a straight move goes through something, or from one storey to another."""
        crossed = self.crossed(start, end)
        assert not crossed, f"{what} went from {_text(start)} to {_text(end)}, through {crossed}"

    def crossed(self, start, end):
        """What a straight move goes through, or None."""
        start, end = (np.array([*point, 0.0][:3]) for point in (start, end))
        if abs(end[2] - start[2]) > 0.5 + np.abs(end - start)[:2].sum():
            return "a floor"
        line, here = shapely.LineString([start[:2], end[:2]]), shapely.Point(start[:2])
        met = [self._solids[number] for number in self._tree.query(line, "intersects")]
        met = [
            (s, cell)
            for s, cell in met
            if s.low < min(start[2], end[2]) and max(start[2], end[2]) < s.high
        ]
        holding = [cell for solid, cell in met if solid.shape.distance(here) < _ON_A_FACE]
        # It may also leave through what was built together with the cell that it is in, or later.
        since = min((self._built[cell] for cell in holding if cell in self._built), default=np.inf)
        for solid, cell in met:
            if solid.shape.distance(here) >= _ON_A_FACE and self._built.get(cell, -1) < since:
                return solid.shape.wkt
        return None

    def is_in_wall(self, point):
        """Whether a point is in a wall or a cell, where it has no side."""
        here, z = shapely.Point(point[:2]), [*point, 0.0][2]
        near = self._tree.query(here, "dwithin", _ON_A_FACE)
        walls = [self._solids[number][0] for number in near if number < len(self._fixed)]
        walls += [hollow for hollow in self.site.hollows if hollow.shape.covers(here)]
        return any(wall.low < z < wall.high for wall in walls)

    def _walls_and_cells(self):
        cells = [] if self.cells is None else np.argwhere(self.cells)[:, ::-1].tolist()
        boxes = shapely.box(*np.reshape([(x, y, x + 1, y + 1) for x, y in cells], (-1, 4)).T)
        built = [(Solid(box), tuple(cell)) for box, cell in zip(boxes, cells, strict=True)]
        return [*((wall, None) for wall in self.site.walls), *built]


def _walks(body):
    """Whether a body is bound by walls just now."""
    if isinstance(body, lurker.Target):
        return True
    return body.profile.movement.navmesh and not body.profile.movement.flies and body.link is None


def _solid_of(outline):
    plan = [corner[:2] for corner in outline]
    if len(plan) == 2:
        shape = shapely.LineString(plan).buffer(_DOOR_THICKNESS / 2, cap_style="flat")
    else:
        shape = shapely.Polygon(plan)
    if len(outline[0]) == 2:
        return Solid(shape)
    return Solid(shape, outline[0][2] - 1.0, outline[0][2] + 1.0)


def _text(point):
    return "(" + ", ".join(f"{part:.4f}" for part in point) + ")"
