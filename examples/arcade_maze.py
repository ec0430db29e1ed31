"""Gather the coins, and hide in the bushes. WASD moves, and Tab shows what the robots think."""

import arcade
from arcade import color, key

import lurker
from lurker.engines.arcade import draw, level_from_sprites, sync

TILE, SPEED, START = 60, 3, (60, 60)
ROUTES = [[(420, 60), (420, 480), (60, 480)], [(900, 480), (540, 480), (540, 60), (900, 60)]]
MAP = """
#################
#....o..#.......#
#.###...#..###o.#
#.#o.......%%#..#
#...%%.....%%#..#
#...%%..#.......#
#####...#..#o...#
#.......#..##...#
#.......#.......#
#################
"""


class Maze(arcade.Window):
    def __init__(self):
        super().__init__(960, 600, "Maze")
        self.background_color = (40, 52, 56)
        self.camera = arcade.Camera2D(position=(480, 270))
        self.walls, self.bushes, self.coins, self.actors = (arcade.SpriteList() for _ in range(4))
        for y, row in enumerate(reversed(MAP.split())):
            for x, cell in enumerate(row):
                at = {"center_x": x * TILE, "center_y": y * TILE}
                if cell == "#":
                    brick = (150, 128, 106) if (x + y) % 2 else (138, 117, 97)
                    self.walls.append(arcade.SpriteSolidColor(TILE, TILE, color=brick, **at))
                elif cell == "%":
                    self.bushes.append(arcade.SpriteCircle(44, (52, 130, 78, 220), **at))
                elif cell == "o":
                    self.coins.append(arcade.SpriteCircle(9, color.GOLD, **at))
        self.player = arcade.SpriteCircle(14, color.SKY_BLUE, center_x=60, center_y=60)
        self.physics = arcade.PhysicsEngineSimple(self.player, self.walls)
        self.held, self.layers = set(), [["cones", "states"], lurker.debug.DEFAULT_LAYERS]
        self.status = arcade.Text("", 30, 560, font_size=16, bold=True)

        level = level_from_sprites(self.walls, cover=self.bushes, units_per_metre=50)
        self.world = lurker.World(level)
        self.target = self.world.add_target(at=START)
        robot = lurker.Profile.preset("guard").replace(sight={"range": 6, "angle": 80})
        for route in ROUTES:
            self.world.spawn(robot, at=route[-1], route=route)
        self.actors.append(self.player)

    def on_key_press(self, symbol, modifiers):
        self.held.add(symbol)
        if symbol == key.TAB:
            self.layers.reverse()

    def on_key_release(self, symbol, modifiers):
        self.held.discard(symbol)

    def on_update(self, delta_time):
        right, left, up, down = (each in self.held for each in (key.D, key.A, key.W, key.S))
        self.player.velocity = arcade.Vec2(right - left, up - down).normalize() * SPEED
        self.physics.update()
        for coin in self.player.collides_with_list(self.coins):
            coin.remove_from_sprite_lists()
        self.target.position = self.player.position
        for event in self.world.step(delta_time):
            if isinstance(event, lurker.Hit):
                self.player.position = START
                self.target.warp(START)
        sync(self.actors, self.world, lambda _: arcade.SpriteSolidColor(34, 20, color=color.CORAL))

    def on_draw(self):
        self.clear()
        with self.camera.activate():
            for sprites in (self.walls, self.coins, self.actors, self.bushes):
                sprites.draw()
            draw(self.world, layers=self.layers[0])
        self.status.text = f"Coins left: {len(self.coins)}" if self.coins else "You got them all!"
        self.status.draw()


Maze()
arcade.run()
