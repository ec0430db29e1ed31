"""Take the gold from the shrine. WASD moves, and Tab shows what the enemies think."""

from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AmbientLight, CardMaker, DirectionalLight, Vec3

import lurker
from lurker.engines.panda3d import draw, heading, level_from_node, sync

START, SPEED = (-11, -7, 0), 4.5
KEYS = {"w": (0, 1, 0), "a": (-1, 0, 0), "s": (0, -1, 0), "d": (1, 0, 0)}
ROUTES = [[(-2, -7, 0), (-2, 6, 0), (-11, 6, 0)], [(11, 7, 1.5), (7.5, 4, 1.5), (7.5, -6, 0)]]
FLIGHT = [(9, -5, 3), (3, 0, 3), (5, 7.5, 3.2)]  # The last is in the shrine.
SAND, STONE = (0.3, 0.33, 0.33, 1), (0.75, 0.68, 0.56, 1)


def box(parent, position, size, colour):
    """A box whose bottom is at a position."""
    node, card = parent.attachNewNode("box"), CardMaker("side")
    card.setFrame(-0.5, 0.5, -0.5, 0.5)
    for h, p in [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]:
        side = node.attachNewNode(card.generate())
        side.setHpr(h, p, 0)
        side.setY(side, -0.5)
    node.setPosHprScale(Vec3(position) + Vec3(0, 0, size[2] / 2), Vec3(0), Vec3(size))
    node.setColor(colour)
    return node


class Ruins(ShowBase):
    def __init__(self):
        super().__init__()
        self.disableMouse()
        self.setBackgroundColor(0.07, 0.08, 0.11)
        self.camera.setPosHpr(0, -26, 35.5, 0, -54.7, 0)
        sun, sky = DirectionalLight("sun"), AmbientLight("sky")
        sun.direction, sun.color, sky.color = (1, 1, -3), (0.7, 0.65, 0.55, 1), (0.3, 0.32, 0.4, 1)
        for light in (sun, sky):
            self.render.setLight(self.render.attachNewNode(light))

        ruins = self.render.attachNewNode("ruins")
        box(ruins, (0, 0, -1), (26, 18, 1), SAND)
        box(ruins, (8, 5.5, 0), (10, 7, 1.5), (0.42, 0.42, 0.4, 1))
        box(ruins, (7.5, -0.5, 0.45), (3, 5.3, 0.3), (0.5, 0.48, 0.44, 1)).setP(17)
        box(ruins, (-9.5, -3.5, 0), (7, 0.6, 2.2), STONE)
        for x, y in [(-9, 2), (-5, 2), (1, -4), (1, 0), (4, -4), (11, -3)]:
            box(ruins, (x, y, 0), (1.2, 1.2, 3), STONE)
        box(ruins, (-5.5, 7.8, 0), (3, 2.4, 2.5), STONE)
        self.shrine(ruins)
        self.gold = box(self.render, (4.5, 7.5, 1.8), (0.6, 0.6, 0.6), (1, 0.8, 0.1, 1))
        self.status = OnscreenText("Take the gold. WASD moves.", pos=(0, -0.9), fg=STONE)
        self.gold.hprInterval(3, (360, 0, 0)).loop()

        self.world = lurker.World(level_from_node(ruins))
        self.player = self.world.add_target(at=START)
        self.world.prepare(self.player)
        self.hero = self.figure((0.3, 0.85, 0.5, 1))
        sentry = lurker.Profile.preset("guard").replace(sight={"range": 8, "angle": 80})
        for route in ROUTES:
            self.world.spawn(sentry, at=route[-1], route=route)
        drone = lurker.Profile.preset("drone").replace(sight={"range": 6})
        self.world.spawn(drone, at=FLIGHT[0], route=FLIGHT)
        # The chaser watches from a plinth. It drops after you, and can jump back up.
        legs = {"jump_height": 2.6, "jump_distance": 2, "drop_height": 4, "gravity": 16}
        chaser = sentry.replace(name="chaser", sight={"angle": 360}, movement=legs)
        self.world.spawn(chaser, at=(-5.5, 7.3, 2.5), facing=(0, -1, 0))
        self.bolts = self.render.attachNewNode("bolts")

        self.held, self.layers = set(), [["cones", "states"], lurker.debug.DEFAULT_LAYERS]
        for key in KEYS:
            self.accept(key, self.held.add, [key])
            self.accept(f"{key}-up", self.held.discard, [key])
        self.accept("tab", self.layers.reverse)
        self.taskMgr.add(self.update, "update")

    def shrine(self, ruins):
        """A room with a glass roof, a door at the side and a window in the front."""
        walls = [((5, 8.9, 1.5), (4, 0.2, 3)), ((3.1, 7, 1.5), (0.2, 4, 3))]
        walls += [((6.9, 5.8, 1.5), (0.2, 1.6, 3)), ((6.9, 8.6, 1.5), (0.2, 0.8, 3))]
        walls += [((3.7, 5, 1.5), (1.4, 0.2, 3)), ((6.3, 5, 1.5), (1.4, 0.2, 3))]
        walls += [((5, 5, 1.5), (1.2, 0.2, 1.3)), ((5, 5, 4), (1.2, 0.2, 0.5))]
        for position, size in walls:
            box(ruins, position, size, STONE)
        box(ruins, (5, 7, 4.5), (4, 4, 0.05), (0.6, 0.8, 1, 0.3)).setTransparency(True)

    def model(self, enemy):
        if not enemy.profile.movement.flies:
            return self.figure((1, 0.4, 0.3, 1))
        node = self.render.attachNewNode("drone")
        box(node, (0, 0, 0.1), (0.35, 0.45, 0.3), (1, 0.4, 0.3, 1))
        for turn in (45, -45):
            box(node, (0, 0, 0.3), (0.7, 0.1, 0.05), (1, 1, 1, 1)).setH(turn)
        return node

    def figure(self, colour):
        node = self.render.attachNewNode("figure")
        box(node, (0, 0, 0), (0.7, 0.4, 1.3), colour)
        box(node, (0, 0.1, 1.35), (0.4, 0.5, 0.4), (1, 0.9, 0.75, 1))
        return node

    def update(self, task):
        dt = min(self.clock.dt, 0.1)
        if move := sum((Vec3(KEYS[key]) for key in self.held), Vec3(0)):
            self.player.slide(move.normalized() * SPEED * dt)
            self.hero.setH(heading(move))
        for event in self.world.step(dt):
            if isinstance(event, lurker.Hit):
                self.player.warp(START)
        self.hero.setPos(self.player.position)
        if self.hero.getDistance(self.gold) < 1.2:
            self.gold.reparentTo(self.hero)
            self.gold.setPos(0, 0, 2.4)
            self.status.text = "You got it!"
        sync(self.render, self.world, self.model)
        self.bolts.node().removeAllChildren()
        for position in self.world.projectiles.positions:
            box(self.bolts, tuple(position), (0.2, 0.2, 0.2), (0.4, 1, 1, 1))
        draw(self.render, self.world, layers=self.layers[0])
        return task.cont


Ruins().run()
