"""Robots chase you by Arcade's own physics. WASD moves, Space jumps, and Tab shows their arcs."""

import arcade
from arcade import color, key

import lurker
from lurker import Controls
from lurker.engines.arcade import draw, level_from_sprites

TILE, START = 48, (72, 48)
GRAVITY, JUMP, RUN, CLIMB = 0.8, 15, 4, 3  # in pixels and frames, as Arcade has them
MAP = """
#..................#
#.o..............o.#
####...........H####
#.....###......H...#
#..............H...#
#..........##..H...#
#.o.....o......H...#
#####..###.....H...#
#..............H...#
#....##........H..o#
#....##.....##.H.###
#########^^#########
"""


def press(engine, controls, speed=RUN):
    """One frame for anybody, whether the controls are the keyboard's or an enemy's."""
    sprite = engine.player_sprite
    sprite.change_x = controls.move * speed
    if engine.is_on_ladder():
        sprite.change_y = controls.climb * CLIMB
    elif controls.jump and engine.can_jump():
        engine.jump(JUMP)
    engine.update()
    return sprite.center_x, sprite.bottom


class Platformer(arcade.Window):
    def __init__(self):
        super().__init__(960, 600, "Platformer")
        self.background_color = (44, 58, 84)
        self.parts = {sign: arcade.SpriteList(use_spatial_hash=True) for sign in "#H^o"}
        looks = {"#": (TILE, TILE, (134, 110, 90)), "H": (30, TILE, (84, 130, 140))}
        looks |= {"^": (TILE, TILE, (220, 80, 40)), "o": (16, 16, color.GOLD)}
        for y, row in enumerate(reversed(MAP.split())):
            for x, sign in enumerate(row):
                if sign in looks:
                    width, height, tint = looks[sign]
                    middle = (x + 0.5) * TILE, (y + 0.5) * TILE
                    self.parts[sign].append(arcade.SpriteSolidColor(width, height, *middle, tint))
        walls, ladders, lava = self.parts["#"], self.parts["H"], self.parts["^"]
        level = level_from_sprites(
            walls, ladders=ladders, hazards=lava, side_view=True, units_per_metre=TILE
        )
        self.world, self.actors = lurker.World(level), arcade.SpriteList()
        self.player = self.actor(START, color.SKY_BLUE)
        self.target = self.world.add_target(at=START, radius=14, height=40)

        # The same physics in metres and seconds. Arcade changes speed at once.
        movement = {
            "gravity": GRAVITY * 60**2 / TILE,
            "jump_height": JUMP**2 / (2 * GRAVITY) / TILE,
            "run_speed": 0.85 * RUN * 60 / TILE,
            "link_speed": CLIMB * 60 / TILE,
            "acceleration": 1000,
        }
        body = {"radius": 14 / TILE, "height": 40 / TILE}
        robot = lurker.Profile.preset("jumper").replace(
            movement=movement, body=body, sight={"range": 8}
        )
        enemies = [self.world.spawn(robot, at) for at in ((560, 336), (860, 480))]
        self.robots = {enemy: self.actor(enemy.position, color.CORAL) for enemy in enemies}
        self.held, self.layers = set(), [["states"], ["navmesh", "paths", "states"]]
        self.status = arcade.Text("", 60, 570, font_size=16, bold=True)

    def actor(self, feet, tint):
        sprite = arcade.SpriteSolidColor(28, 40, feet[0], feet[1] + 20, tint)
        self.actors.append(sprite)
        return arcade.PhysicsEnginePlatformer(
            sprite, None, GRAVITY, self.parts["H"], self.parts["#"]
        )

    def on_key_press(self, symbol, modifiers):
        self.held.add(symbol)
        if symbol == key.TAB:
            self.layers.reverse()

    def on_key_release(self, symbol, modifiers):
        self.held.discard(symbol)

    def on_update(self, delta_time):
        # Arcade's engine moves by the frame, however long that took, so the world does too.
        events = self.world.step(1 / 60)
        for enemy, engine in self.robots.items():
            enemy.position = press(engine, enemy.controls, 0.85 * RUN)
        right, left, up, down = (each in self.held for each in (key.D, key.A, key.W, key.S))
        controls = Controls(right - left, key.SPACE in self.held, False, up - down)
        self.target.position, sprite = press(self.player, controls), self.player.player_sprite
        for coin in sprite.collides_with_list(self.parts["o"]):
            coin.remove_from_sprite_lists()
        if sprite.bottom < TILE / 2 or any(isinstance(each, lurker.Hit) for each in events):
            sprite.center_x, sprite.bottom = START
            self.target.warp(START)

    def on_draw(self):
        self.clear()
        for sprites in (*self.parts.values(), self.actors):
            sprites.draw()
        draw(self.world, layers=self.layers[0])
        coins = len(self.parts["o"])
        self.status.text = f"Coins left: {coins}" if coins else "You got them all!"
        self.status.draw()


Platformer()
arcade.run()
