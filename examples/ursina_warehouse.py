"""Collect the parcels unseen. WASD moves, and Tab shows what the guards think."""

from ursina import Entity, Text, Ursina, Vec3, camera, color, distance, held_keys, time, window

import lurker
from lurker.engines.ursina import draw, heading, level_from_entities, sync

START, SPEED = (-11, 0, -7), 4.5
ROUTES = [[(-2, 0, -7), (-2, 0, 6), (-11, 0, 6)], [(11, 0, 7), (3, 0, 7), (3, 0, -7), (11, 0, -7)]]
CRATES = [(-8, 2, 0), (-5.5, 1.5, 20), (0.5, -3, 0), (0.5, 3, 45), (7, 3, 10), (7, -3, 35)]

app = Ursina(title="Warehouse", borderless=False, size=(960, 600))
window.editor_ui.enabled = False
window.color = color.hex("#12141c")
camera.position, camera.rotation_x, camera.fov = (0, 30, -20), 56.5, 50


def block(**looks):
    return Entity(model="cube", texture="white_cube", origin_y=-0.5, **looks)


def figure(colour):
    body = Entity()
    block(parent=body, scale=(0.7, 1.3, 0.4), color=colour)
    block(parent=body, scale=(0.4, 0.4, 0.5), position=(0, 1.35, 0.1), color=color.peach)
    return body


block(y=-1, scale=(26, 1, 18), texture_scale=(13, 9), color=color.hex("#3c465a"), collider="box")
block(position=(-9.5, 0, -3.5), scale=(7, 2.2, 0.6), color=color.hex("#8494b4"), collider="box")
block(position=(0, 0, 8.7), scale=(26, 3, 0.6), color=color.hex("#8494b4"), collider="box")
for x, z, turn in CRATES:
    block(position=(x, 0, z), scale=2, rotation_y=turn, color=color.hex("#b98a55"), collider="box")
parcels = [
    block(position=(x, 0.3, z), scale=0.6, color=color.gold)
    for x, z in [(-11, 0), (0.5, 0), (7, 0), (12, 7.5)]
]
status = Text(position=(-0.77, 0.47))

# All that has a collider becomes the level.
world = lurker.World(level_from_entities())
player = world.add_target(at=START)
world.prepare(player)
hero = figure(color.turquoise)
watchman = lurker.Profile.preset("guard").replace(sight={"range": 8, "angle": 80})
for route in ROUTES:
    world.spawn(watchman, at=route[-1], route=route)
layers = [["cones", "states"], lurker.debug.DEFAULT_LAYERS]


def input(key):
    if key == "tab":
        layers.reverse()


def update():
    dt = min(time.dt, 0.1)
    move = Vec3(held_keys["d"] - held_keys["a"], 0, held_keys["w"] - held_keys["s"])
    if move.length():
        player.slide(move.normalized() * SPEED * dt)
        hero.rotation_y = heading(move)
    for event in world.step(dt):
        if isinstance(event, lurker.Hit):
            player.warp(START)
    hero.position = player.position
    sync(world, lambda enemy: figure(color.salmon))

    for parcel in parcels[:]:
        parcel.rotation_y += 90 * dt
        if distance(parcel, hero) < 1:
            parcels.remove(parcel)
            parcel.disable()
    news = f"Parcels left: {len(parcels)}" if parcels else "You got them all!"
    if status.text != news:
        status.text = news
    draw(world, layers=layers[0])


app.run()
