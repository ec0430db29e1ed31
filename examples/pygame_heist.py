"""Steal the gems without being caught. WASD moves, and Tab shows what the guards think."""

import pygame

import lurker
from lurker.engines.pygame import draw, heading, level_from_rects

if not getattr(pygame, "IS_CE", False):
    raise SystemExit("This needs pygame-ce: pip uninstall pygame pygame-ce; pip install pygame-ce")

START, SPEED = (80, 520), 170
ROUTES = [[(400, 520), (400, 80), (90, 80)], [(870, 90), (570, 90), (570, 520), (870, 520)]]
BOXES = [(0, 0, 960, 20), (0, 580, 960, 20), (0, 0, 20, 600), (940, 0, 20, 600)]
BOXES += [(20, 400, 220, 30), (160, 160, 140, 130), (470, 20, 30, 220), (470, 360, 30, 220)]
BOXES += [(650, 170, 60, 60), (750, 280, 60, 60), (650, 390, 60, 60)]


def figure(colour):
    """Somebody seen from above, looking right."""
    image = pygame.Surface((64, 64), pygame.SRCALPHA)
    pygame.draw.ellipse(image, colour, (14, 2, 34, 60))
    pygame.draw.circle(image, "wheat", (35, 32), 16)
    pygame.draw.circle(image, (36, 32, 44), (30, 32), 15)
    pygame.draw.rect(image, "wheat", (42, 48, 20, 9), border_radius=4)
    return image


def blit(image, position, facing):
    turned = pygame.transform.rotozoom(image, heading(facing), 0.5)
    screen.blit(turned, turned.get_rect(center=position))


pygame.init()
screen = pygame.display.set_mode((960, 600))
pygame.display.set_caption("Heist")
clock, font = pygame.time.Clock(), pygame.Font(None, 22)
thief_image, guard_image = figure("mediumseagreen"), figure("tomato")
walls = [pygame.Rect(box) for box in BOXES]
gems = [pygame.Vector2(spot) for spot in [(90, 340), (330, 110), (730, 210), (890, 320)]]

world = lurker.World(level_from_rects(walls, units_per_metre=40))
thief = world.add_target(at=START)
world.prepare(thief)
watchman = lurker.Profile.preset("guard").replace(sight={"range": 7, "angle": 80})
for route in ROUTES:
    world.spawn(watchman, at=route[-1], route=route)

facing, debugging, running = pygame.Vector2(1, 0), False, True
while running:
    dt = min(clock.tick(60) / 1000, 0.1)
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            debugging = not debugging

    keys = pygame.key.get_pressed()
    move = pygame.Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    if move:
        facing = move.normalize()
        thief.slide(facing * SPEED * dt)
    gems = [gem for gem in gems if gem.distance_to(thief.position) > 22]
    for event in world.step(dt):
        if isinstance(event, lurker.Hit):
            thief.warp(START)

    screen.fill((38, 44, 58))
    for x in range(20, 940, 40):
        for y in range(20, 580, 40):
            screen.fill((44, 51, 67), (x + 1, y + 1, 38, 38))
    for wall in walls:
        pygame.draw.rect(screen, (104, 118, 148), wall)
    draw(screen, world, layers=lurker.debug.DEFAULT_LAYERS if debugging else ["cones", "states"])
    for x, y in gems:
        pygame.draw.polygon(screen, "gold", [(x, y - 11), (x + 8, y), (x, y + 11), (x - 8, y)])
    blit(thief_image, thief.position, facing)
    for guard in world.enemies:
        blit(guard_image, guard.position, guard.facing)
    status = f"Gems left: {len(gems)}    WASD: move    Tab: debug" if gems else "You got them all!"
    screen.blit(font.render(status, True, "white"), (24, 3))
    pygame.display.flip()

pygame.quit()
