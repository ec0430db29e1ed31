"""Real platformers with their physics, and two games' engines to press an enemy's controls into.

All of it is in pixels, 64 to a tile, with y up.
"""

import math
import random
from collections import defaultdict

import numpy as np
import shapely
from platformer_search import Physics, Search, Shapes

import lurker
from lurker.levels._level import geometry_of

TILE = 64
LIFTS = 6  # the heights of jump that the search tries, where a jump can be cut short
CLIMB = 3 * TILE  # pixels a second
PIRATE = Physics(width=34, height=60, gravity=1300, jump=900, run=200)
ARCADE = Physics(width=40, height=56, gravity=3600, jump=1200, run=300)
CAVE = Physics(width=40, height=56, gravity=2560, jump=900, run=360)  # LDtk's sample gives none

LEVELS = {
    **{f"pirate {n}": (f"platformers/pirate/levels/{n}.tmx", None, PIRATE) for n in range(3)},
    "arcade level 1": ("platformers/arcade/map2_level_1.json", None, ARCADE),
    "arcade ladders": ("tiled/arcade/map_with_ladders.json", None, ARCADE),
    **{f"ldtk {n}": ("platformers/Typical_2D_platformer_example.ldtk", n, CAVE) for n in range(4)},
}

BUILDS = (
    Physics(width=48, height=90, gravity=2400, jump=1000, run=380),
    Physics(width=24, height=40, gravity=1500, jump=720, run=260),
    Physics(width=56, height=62, gravity=4200, jump=1400, run=450),
)


def clutter(seed, width=22, height=13):
    """The rows of a level of ledges, pillars and spikes at random, with a ladder and a pit."""
    chance, ground = random.Random(seed), height - 1
    cells = np.full((height, width), ".")
    cells[ground] = "#"
    for _ in range(14):
        x, y = chance.randrange(width - 2), chance.randrange(2, ground)
        length = chance.randint(1, 5)
        cells[y, x : x + length] = chance.choice("##-")
    for _ in range(3):
        x, y = chance.randrange(width), chance.randrange(3, height - 2)
        cells[y : y + chance.randint(1, 4), x] = "#"
    x, top = chance.randrange(width), chance.randrange(2, 7)
    for y in range(top, ground):
        if cells[y, x] == "#" and y > top + 2:
            break
        cells[y, x] = "H"
    for _ in range(25):
        x, y = chance.randrange(width), chance.randrange(1, ground)
        if cells[y, x] == "." and cells[y + 1, x] == "#" and chance.random() < 0.6:
            cells[y, x] = "^"
    x = chance.randrange(width - 2)
    cells[ground, x : x + 2] = "."
    return ["".join(row) for row in cells]


def profile_for(physics, **movement):
    """A jumper with a game's physics, in which speed across changes at once."""
    numbers = {
        "gravity": physics.gravity / TILE,
        "jump_height": physics.jump**2 / (2 * physics.gravity) / TILE,
        "run_speed": physics.run / TILE,
        "acceleration": 1000,
    }
    body = {"radius": physics.width / 2 / TILE, "height": physics.height / TILE}
    return lurker.Profile.preset("jumper").replace(body=body, movement=numbers | movement)


class Platformer:
    """A level with y up, and a body's physics in it."""

    def __init__(self, level, physics, cut=0.5):
        """``cut`` is what is left of a jump's speed when its key is let go."""
        self.level, self.physics, self.cut = level, physics, cut
        self.unit = level.units_per_metre / TILE
        plan = geometry_of(level).shape

        def pixels(shape):
            return shapely.transform(shape, lambda points: points * TILE)

        def boxes(shape):
            return [part.bounds for part in shapely.get_parts(pixels(shape)) if part.area]

        self.shapes = Shapes(
            size=pixels(plan.outline).bounds[2:],
            solids=pixels(plan.outline - plan.floor),
            one_way=[(left, right, top) for left, _, right, top in boxes(plan.side.one_way)],
            ladders=boxes(plan.side.ladders),
            hazards=pixels(plan.side.hazards),
        )
        self.forbidden = self.shapes.solids | self.shapes.hazards
        shapely.prepare(self.forbidden)

    @classmethod
    def real(cls, data, name, cut=0.5):
        file, number, physics = LEVELS[name]
        return cls(
            lurker.load_level(data / file, side_view=True, y_up=True, level=number), physics, cut
        )

    @classmethod
    def drawn(cls, rows, physics):
        return cls(lurker.Level.from_grid(rows, cell=TILE, side_view=True, y_up=True), physics)

    @classmethod
    def cluttered(cls, seed):
        return cls.drawn(clutter(seed), BUILDS[seed % len(BUILDS)])

    def pairs(self, engine=None, fps=60):
        """The trips that are possible in an engine.

        Slow frames make a jump lower. Arcade makes up for that, as it lifts a body over a lip.
        """
        lifts, arcade = LIFTS if self.cut < 1 else 1, engine is ArcadeScene
        return Search(
            self.shapes, self.physics, lifts, 60 if arcade else min(fps, 60), arcade
        ).pairs()

    def point(self, pixels):
        return pixels[0] * self.unit, pixels[1] * self.unit

    def trespassers(self, world):
        """Which enemies' boxes reach into a solid or a hazard."""
        x, y = (world.positions / self.unit).T
        half, skin = self.physics.width / 2, 0.01
        boxes = shapely.box(
            x - half + skin, y + skin, x + half - skin, y + self.physics.height - skin
        )
        return np.flatnonzero(shapely.intersects(self.forbidden, boxes))

    def tiles(self):
        """The solids, cut up by tiles."""
        cells = np.mgrid[0 : self.shapes.size[0] : TILE, 0 : self.shapes.size[1] : TILE].reshape(
            2, -1
        )
        pieces = shapely.intersection(self.shapes.solids, shapely.box(*cells, *(cells + TILE)))
        return [part for part in shapely.get_parts(pieces) if part.area > 1]

    def send(self, pairs, profile=None):
        """A world with an enemy on its way for each pair."""
        world, profile = lurker.World(self.level), profile or profile_for(self.physics)
        profile = profile.replace(brain=None)
        for start, goal in pairs:
            world.spawn(profile, self.point(start)).go_to(self.point(goal), run=True)
        return world

    def is_at(self, enemy, goal):
        return math.dist(enemy.position, self.point(goal)) < 0.5 * TILE * self.unit

    def missed_alone(self, pairs, profile=None, seconds=240):
        """The pairs that enemies do not manage by themselves, and how many ever trespassed."""
        world, trespassers, ended = self.send(pairs, profile), set(), {}
        enemies = world.enemies
        while world.time < seconds and len(ended) < len(pairs):
            for event in world.step(1 / 60):
                if isinstance(event, lurker.Arrived | lurker.FellOut):
                    ended[event.enemy] = self.is_at(
                        event.enemy, pairs[enemies.index(event.enemy)][1]
                    )
            trespassers.update(self.trespassers(world).tolist())
            if round(world.time * 60) % 60 == 0:
                ended |= {each: False for each in enemies if each.move_status == "unreachable"}
        missed = [pair for pair, enemy in zip(pairs, enemies, strict=True) if not ended.get(enemy)]
        return missed, len(trespassers)

    def uncaught(self, pairs, height=None, seconds=120):
        """Where a player can stand and not be hit by a relentless jumper that can get there.

        The player is of Lurker's usual height, unless given one in pixels.
        """
        safe, hunter = [], profile_for(self.physics).replace(memory={"relentless": True})
        for goal, start in {goal: start for start, goal in pairs}.items():
            world = lurker.World(self.level)
            player = world.add_target(self.point(goal), height=height and height * self.unit)
            world.spawn(hunter, self.point(start), target=player)
            while not any(isinstance(event, lurker.Hit) for event in world.run(1)):
                if world.time > seconds:
                    safe.append(goal)
                    break
        return safe

    def missed_by_controls(self, pairs, engine, fps, profile=None, seconds=120):
        """The pairs that enemies do not manage when only their controls move them."""
        world, scene = self.send(pairs, profile), engine(self, 1 / fps)
        going = {
            enemy: (scene.body(*start), (start, goal))
            for enemy, (start, goal) in zip(world.enemies, pairs, strict=True)
        }
        missed = []
        while going and world.time < seconds:
            world.step(1 / fps)
            for enemy, (body, pair) in list(going.items()):
                x, y = body.press(enemy.controls)
                enemy.position = self.point((x, y))
                half, top = self.physics.width / 2 - 1, y + self.physics.height - 1
                hurt = scene.hurts(x - half, y + 1, x + half, top)
                if hurt or enemy.move_status != "moving":
                    missed += [pair] * (hurt or not self.is_at(enemy, pair[1]))
                    del going[enemy]
                    world.despawn(enemy)
        return missed + [pair for _, pair in going.values()]


def overlaps(a, b):
    return a[0] < b[2] - 1e-6 and b[0] < a[2] - 1e-6 and a[1] < b[3] - 1e-6 and b[1] < a[3] - 1e-6


class Scene:
    def __init__(self, game, dt):
        self.game, self.physics, self.dt = game, game.physics, dt
        self.hazards = game.shapes.hazards
        self.near_hazards = shapely.bounds(shapely.get_parts(self.hazards)).tolist()

    def hurts(self, *box):
        near = any(overlaps(box, each) for each in self.near_hazards)
        return near and self.hazards.intersects(shapely.box(*box))


class RectScene(Scene):
    """Rects and gravity, as in most pygame games. A slope is a stair of small rects."""

    def __init__(self, game, dt):
        super().__init__(game, dt)
        self.near = defaultdict(list)
        for tile in game.tiles():
            left, low, right, top = tile.bounds
            parts = [tile]
            if not tile.equals(tile.envelope):
                parts = [tile & shapely.box(x, low, x + 2, top) for x in np.arange(left, right, 2)]
            for dx, dy in np.ndindex(3, 3):
                cell = left // TILE + dx - 1, low // TILE + dy - 1
                self.near[cell] += [part.bounds for part in parts if part.area]
        ladder_tops = [(left, right, top) for left, _, right, top in game.shapes.ladders]
        self.ledges = game.shapes.one_way + ladder_tops

    def body(self, x, y):
        return RectBody(self, x, y)


class RectBody:
    def __init__(self, scene, x, y):
        self.scene, self.x, self.y = scene, x, y
        self.rising, self.grounded, self.climbing = 0.0, True, False
        self.held = False

    def box(self, up=0.0):
        half, height = self.scene.physics.width / 2, self.scene.physics.height
        return self.x - half, self.y + up, self.x + half, self.y + up + height

    def hits(self, up=0.0):
        box, cell = self.box(up), (self.x // TILE, (self.y + TILE / 2) // TILE)
        return [rect for rect in self.scene.near[cell] if overlaps(box, rect)]

    def press(self, controls):
        physics, dt, half = self.scene.physics, self.scene.dt, self.scene.physics.width / 2
        rungs = any(overlaps(self.box(-2), each) for each in self.scene.game.shapes.ladders)
        self.climbing = rungs and (self.climbing or controls.climb != 0) and not controls.jump
        if self.climbing:
            self.rising = controls.climb * CLIMB
        else:
            if controls.jump and self.grounded:
                self.rising = physics.jump
            elif self.held and not controls.jump and self.rising > 0:
                self.rising *= self.scene.game.cut
            self.rising -= physics.gravity * dt
        self.held = controls.jump

        step = controls.move * physics.run * dt
        self.x += step
        if hits := self.hits():
            up = max(rect[3] for rect in hits) - self.y
            if self.grounded and up <= abs(step) + 2.5 and not self.hits(up):
                self.y += up
            elif step > 0:
                self.x = min(rect[0] for rect in hits) - half
            else:
                self.x = max(rect[2] for rect in hits) + half

        was, self.y, self.grounded = self.y, self.y + self.rising * dt, False
        hits = self.hits()
        if self.rising > 0 and hits:
            self.y, self.rising = min(rect[1] for rect in hits) - physics.height, 0.0
        elif self.rising <= 0:
            floors = [rect[3] for rect in hits]
            for left, right, top in () if controls.drop else self.scene.ledges:
                if left - half < self.x < right + half and self.y <= top <= was + 1e-6:
                    floors.append(top)
            if floors:
                self.y, self.rising, self.grounded, self.climbing = max(floors), 0.0, True, False
        return self.x, self.y


class ArcadeScene(Scene):
    """Arcade's PhysicsEnginePlatformer, driven as in its tutorial. Its speeds are by frame."""

    def __init__(self, game, dt):
        super().__init__(game, dt)
        self.walls = self.sprites(game.tiles())
        self.ladders = self.sprites(shapely.box(*each) for each in game.shapes.ladders)
        thin = [shapely.box(left, top - 24, right, top) for left, right, top in game.shapes.one_way]
        self.ledges = [(shape.bounds[3], self.sprites([shape])) for shape in thin]

    def sprite(self, shape):
        import arcade

        left, low, right, top = shape.bounds
        middle = (left + right) / 2, (low + top) / 2
        sprite = arcade.SpriteSolidColor(math.ceil(right - left), math.ceil(top - low), *middle)
        corners = shapely.get_coordinates(shape.convex_hull)[:-1] - middle
        sprite.hit_box = arcade.hitbox.HitBox(tuple(map(tuple, corners.tolist())), middle)
        return sprite

    def sprites(self, shapes):
        import arcade

        found = arcade.SpriteList(use_spatial_hash=True, lazy=True)
        found.extend([self.sprite(shape) for shape in shapes])
        return found

    def body(self, x, y):
        return ArcadeBody(self, x, y)


class ArcadeBody:
    def __init__(self, scene, x, y):
        import arcade

        self.scene, physics = scene, scene.physics
        box = shapely.box(x - physics.width / 2, y, x + physics.width / 2, y + physics.height)
        self.sprite, self.held = scene.sprite(box), False
        gravity = physics.gravity * scene.dt**2
        self.engine = arcade.PhysicsEnginePlatformer(
            self.sprite, None, gravity, scene.ladders, scene.walls
        )

    def press(self, controls):
        scene, sprite, engine = self.scene, self.sprite, self.engine
        feet = sprite.center_y - scene.physics.height / 2
        # Arcade has no one-way platforms, so each is a wall while the body is above it.
        solid = sprite.change_y <= 0 and not controls.drop
        engine.walls[1:] = [
            each for top, each in scene.ledges if solid and 0 <= feet - top + 0.01 < 2 * TILE
        ]
        sprite.change_x = controls.move * scene.physics.run * scene.dt
        if engine.is_on_ladder():
            sprite.change_y = controls.climb * CLIMB * scene.dt
        elif controls.jump and engine.can_jump():
            engine.jump(scene.physics.jump * scene.dt)
        elif self.held and not controls.jump and sprite.change_y > 0:
            sprite.change_y *= scene.game.cut
        self.held = controls.jump
        engine.update()
        return sprite.center_x, sprite.center_y - scene.physics.height / 2
