"""Checking, without Lurker's geometry, that nothing passes through a wall, a door or an obstacle.

Moves over the ground are checked with shapely, and those through the air of a 3D level against its
triangles.
"""

import copy

import numpy as np
import shapely

import lurker
from random_play.sites import FLIERS, SHOTS, SIGHT, WALKERS, Solid, prism

_DOOR_THICKNESS = 0.1
_FIXTURE_HEIGHT = 2.5
_HIGHEST_STEP = 0.41
_ON_A_FACE = 1e-6
_STOPPED_BY = {"all": Solid._field_defaults["stops"], "movement": {WALKERS}, "sight": {SIGHT}}
_SCRAPE = 0.01
_SHIN = 0.24  # metres above its feet: a point that is inside every body, and over the ground


class Referee:
    """Follows the bodies and shots of one world. Each may leave only what it is already inside."""

    def __init__(self, site, world, tick_rate=60):
        self.site, self.world, self._tick_rate = site, world, tick_rate
        self.cells = None if site.cells is None else site.cells.copy()
        self.tops = {}  # the height of each obstacle that can be stood on, by id
        self._built = {}  # the number of the call that built each cell
        self._calls = 0
        self._bodies, self._places, self._excused = [], np.zeros((0, 3)), set()
        self._aloft, self._shots = set(), {}
        self._fixed = self._tree = self._solids = self._fixtures = None

    def copy_for(self, world):
        """A referee for a loaded copy of the world."""
        twin = copy.copy(self)
        twin.world, twin.cells, twin._built = world, copy.copy(self.cells), dict(self._built)
        twin.tops = dict(self.tops)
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
        fixtures = [(door.outline, "all") for door in self.world.doors if not door.open]
        fixtures += [
            (each.outline, each.blocks, self.tops.get(each.id)) for each in self.world.obstacles
        ]
        if fixtures != self._fixtures:
            self._fixed = self._fixed or self._walls_and_cells()
            self._fixtures = fixtures
            self._solids = [*self._fixed, *((self._solid_of(*each), None) for each in fixtures)]
            self._tree = shapely.STRtree([solid.shape for solid, _ in self._solids])

    def watch(self, events=()):
        """Check every move since the last look."""
        for event in events:
            if isinstance(event, lurker.LinkStarted | lurker.LinkFinished) and _is_given(
                event.link
            ):
                self.excuse(event.enemy)
        self._watch_bodies()
        self._watch_shots(events)

    def check(self, what, start, end, mover=WALKERS, step=0.0):
        """Raise if a straight move goes through something, or from one storey to another."""
        crossed = self.crossed(start, end, mover, step)
        assert not crossed, f"{what} went from {_text(start)} to {_text(end)}, through {crossed}"

    def crossed(self, start, end, mover=WALKERS, step=0.0):
        """What a straight move goes through, or None. In 3D, only walkers go by their feet.

        A jumper may ``step`` on to a low obstacle on its way to its take-off.
        """
        in_3d = len(start) == 3 and self.site.triangles is not None
        start, end = (np.array([*point, 0.0][:3]) for point in (start, end))
        if in_3d and mover != WALKERS:
            return self._pierced(start, end, mover, step)
        rise = abs(end[2] - start[2]) - np.abs(end - start)[:2].sum()
        if rise > 0.5 and rise > max(self._tops_over(start), default=0.0) + _SCRAPE:
            return "a floor"
        line, here = shapely.LineString([start[:2], end[:2]]), shapely.Point(start[:2])
        low, high = sorted([start[2], end[2]])
        met = [self._solids[number] for number in self._tree.query(line, "intersects")]
        met = [(s, cell) for s, cell in met if s.low < low and high < s.high and mover in s.stops]
        holding = [cell for solid, cell in met if solid.shape.distance(here) < _ON_A_FACE]
        # It may also leave through what was built together with the cell that it is in, or later.
        since = min((self._built[cell] for cell in holding if cell in self._built), default=np.inf)
        for solid, cell in met:
            if solid.shape.distance(here) >= _ON_A_FACE and self._built.get(cell, -1) < since:
                return solid.shape.wkt
        return None

    def is_in_wall(self, point, fixtures=False):
        """Whether a point is in a wall or a cell, where it has no side, or else in a fixture."""
        here, z = shapely.Point(point[:2]), [*point, 0.0][2]
        near = self._tree.query(here, "dwithin", _ON_A_FACE)
        walls = [self._solids[n][0] for n in near if fixtures or n < len(self._fixed)]
        walls += [hollow for hollow in self.site.hollows if hollow.shape.covers(here)]
        return any(wall.low < z < wall.high for wall in walls)

    def is_clear_of_walls(self, shape):
        """Whether an area, on any storey, has no part of the level in it."""
        walls = [*(solid for solid, _ in self._fixed), *self.site.hollows]
        return not shapely.intersects([wall.shape for wall in walls], shape).any()

    def _tops_over(self, point):
        """The heights of the obstacles at a point that a body may be put on top of."""
        for each in self.world.obstacles:
            if each.id in self.tops and shapely.Polygon(each.outline).covers(shapely.Point(point)):
                yield self.tops[each.id]

    def _watch_bodies(self):
        world = self.world
        bodies = [*world.enemies, *world.targets]
        places = np.zeros((len(bodies), 3))
        given = [world.positions, *([target.position] for target in world.targets)]
        places[:, : world.level.dimensions] = np.concatenate(given)
        assert np.isfinite(places).all()
        before = self._places
        if bodies != self._bodies:
            known = dict(zip(self._bodies, before, strict=True))
            before = [known.get(body, place) for body, place in zip(bodies, places, strict=True)]
            before = np.reshape(before, (-1, 3))
        aloft = set()
        if self.site.triangles is not None:
            aloft = {each for each in world.enemies if each.airborne or each.link}
        rows = np.flatnonzero((before != places).any(axis=1))
        for row in rows if self.site.up else self._suspects(rows, before, places):
            body = bodies[row]
            if body in self._excused or not _is_bound(body):
                continue
            if self.site.up and isinstance(body, lurker.Enemy):
                self._check_box(body, before[row, :2], places[row, :2])
            elif body in aloft or body in self._aloft:
                lift = np.array([0.0, 0.0, _SHIN])
                self.check(body, before[row] + lift, places[row] + lift, FLIERS, _HIGHEST_STEP)
            else:
                self._check_walk(body, before[row], places[row])
        self._bodies, self._places, self._excused, self._aloft = bodies, places, set(), aloft

    def _check_walk(self, body, start, end):
        """In one tick an enemy may be evicted and then take a step, which its velocity tells."""
        mover = self.mover_of(body)
        if isinstance(body, lurker.Enemy) and self.crossed(start, end, mover):
            via = end - np.array([*body.velocity, 0.0][:3]) / self._tick_rate
            self.check(body, start, via, mover)
            start = via
        self.check(body, start, end, mover)

    def _check_box(self, enemy, start, end):
        """In a side view, a body's middle crosses nothing, and its box moves only to free space."""
        height = enemy.profile.body.height
        lift = np.array([0.0, self.site.up * height / 2])
        half = np.array([enemy.radius, height / 2]) - _SCRAPE
        a, b = start + lift, end + lift
        swept = shapely.box(*np.minimum(a, b) - half, *np.maximum(a, b) + half)
        if len(self._tree.query(swept, "intersects")):
            self.check(enemy, a, b)
            for number in self._tree.query(shapely.box(*b - half, *b + half), "intersects"):
                solid = self._solids[number][0]
                is_free = WALKERS not in solid.stops or enemy.profile.movement.flies
                assert is_free, f"{enemy} moved to {_text(end)}, in {solid.shape}"

    def mover_of(self, body):
        """Seen from above, a flier or a jumper passes over barriers."""
        if isinstance(body, lurker.Target) or self.site.up:
            return WALKERS
        movement = body.profile.movement
        return FLIERS if movement.flies or (movement.jump_distance and body.link) else WALKERS

    def _watch_shots(self, events):
        flying = self.world.projectiles
        shots = dict(zip(flying.ids.tolist(), flying.positions.tolist(), strict=True))
        ends = {
            each.projectile: each.position
            for each in events
            if isinstance(each, lurker.ProjectileStopped) and each.projectile in self._shots
        }
        for id, place in (shots | ends).items():
            start = self._shots.get(id, place)
            # One that has stopped is on a wall's face.
            if start != place and np.linalg.norm(step := np.subtract(place, start)) > 1e-3:
                self.check(f"Projectile {id}", start, start + 0.99 * step, SHOTS)
        self._shots = shots

    def _suspects(self, moved, before, places):
        """The rows of the moves that come near enough to something to need a closer look."""
        lines = shapely.linestrings(np.stack([before[moved, :2], places[moved, :2]], axis=1))
        suspects = {*self._tree.query(lines, "intersects")[0].tolist()}
        suspects.update(np.flatnonzero(before[moved, 2] != places[moved, 2]).tolist())
        return moved[sorted(suspects)]

    def _pierced(self, start, end, mover, step):
        line = shapely.LineString([start[:2], end[:2]]) if (start != end)[:2].any() else None
        here, faces = shapely.Point(start[:2]), [self.site.triangles]
        for number in self._tree.query(line or here, "intersects"):
            solid = self._solids[number][0]
            bottom, top = solid.low + 1.0, solid.low + 1.0 + solid.tall
            inside = bottom <= start[2] <= top and solid.shape.distance(here) < _ON_A_FACE
            if solid.tall > step and mover in solid.stops and not inside:
                faces.append(prism(solid.shape, bottom, top))
        met = _first_pierced(np.concatenate(faces), start, end)
        return None if met is None else f"the triangle {met.round(3).tolist()}"

    def _walls_and_cells(self):
        cells = [] if self.cells is None else np.argwhere(self.cells)[:, ::-1].tolist()
        boxes = shapely.box(*np.reshape([(x, y, x + 1, y + 1) for x, y in cells], (-1, 4)).T)
        built = [(Solid(box), tuple(cell)) for box, cell in zip(boxes, cells, strict=True)]
        return [*((wall, None) for wall in self.site.walls), *built]

    def _solid_of(self, outline, blocks, top=None):
        plan, stops = [corner[:2] for corner in outline], _STOPPED_BY[blocks]
        if len(plan) == 2:
            shape = shapely.LineString(plan).buffer(_DOOR_THICKNESS / 2, cap_style="flat")
        else:
            shape = shapely.Polygon(plan)
        if len(outline[0]) == 2:
            return Solid(shape, stops=stops)
        stops = stops | {FLIERS} if WALKERS in stops else stops
        base, feet = outline[0][2], 1.0 if top is None else top - _HIGHEST_STEP
        return Solid(shape, base - 1.0, base + feet, stops, top or _FIXTURE_HEIGHT)


def _is_bound(body):
    """Whether walls should stop a body just now."""
    if isinstance(body, lurker.Target):
        return True
    return body.profile.movement.navmesh and not (body.link and _is_given(body.link))


def _is_given(link):
    """The game's own links go wherever it says. Random play gives them kinds of their own."""
    return link.kind in ("leap", "vault")


def _first_pierced(triangles, start, end):
    """A triangle that a segment goes through, by the Möller-Trumbore test, or None."""
    low, high = np.minimum(start, end), np.maximum(start, end)
    near = triangles[((triangles.min(axis=1) <= high) & (triangles.max(axis=1) >= low)).all(axis=1)]
    for triangle in near:
        a, b, c = triangle
        system = np.column_stack([b - a, c - a, start - end])
        if abs(np.linalg.det(system)) > 1e-12:
            u, v, share = np.linalg.solve(system, start - a)
            if u >= 0 and v >= 0 and u + v <= 1 and _ON_A_FACE < share <= 1:
                return triangle
    return None


def _text(point):
    return "(" + ", ".join(f"{part:.4f}" for part in point) + ")"
