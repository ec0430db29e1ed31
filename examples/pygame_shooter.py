"""Hold out for three waves, the last with a boss. WASD moves, and a click or Space shoots."""

import pygame

import lurker
from lurker.engines.pygame import draw, level_from_rects, sync

if not getattr(pygame, "IS_CE", False):
    raise SystemExit("This needs pygame-ce: pip uninstall pygame pygame-ce; pip install pygame-ce")

METRE, RUN, BULLET = 32, 170, 640  # in pixels and seconds
RELOAD = 0.2
WALLS = [(x, y, 64, 64) for x in (200, 696) for y in (140, 436)] + [(432, 250, 96, 32)]
WAVES = [5, ["archer", "charger", "archer"], ["boss", "zombie", "zombie"]]
COLOURS = {"zombie": "olivedrab", "archer": "gold", "charger": "tomato", "boss": "orchid"}


def figure(enemy):
    """A disc with an eye on its right, which `sync` turns to face the right way."""
    size = round(enemy.radius)
    image = pygame.Surface((2 * size, 2 * size), pygame.SRCALPHA)
    pygame.draw.circle(image, COLOURS[enemy.profile.name], (size, size), size)
    pygame.draw.circle(image, "black", (1.55 * size, size), size / 4)
    return image


def fade_corpses(sprite, enemy):
    if not enemy.alive:
        sprite.image.set_alpha(70)


pygame.init()
screen = pygame.display.set_mode((960, 640))
pygame.display.set_caption("Shooter")
clock, font, sprites = pygame.time.Clock(), pygame.Font(None, 24), pygame.sprite.Group()

world = lurker.World(level_from_rects(WALLS, bounds=screen.get_rect(), units_per_metre=METRE))
player = world.add_target(at=(480, 520), health=200)
gates = [(40, 40), (920, 40)]
director = world.add_director("zombie", waves=WAVES, rate=2, relax=3, spawn_points=gates)

next_shot, debugging, running = 0, False, True
while running:
    dt = clock.tick(60) / 1000
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            debugging = not debugging

    keys = pygame.key.get_pressed()
    move = pygame.Vector2(keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w])
    aim = pygame.Vector2(pygame.mouse.get_pos()) - player.position
    firing = keys[pygame.K_SPACE] or pygame.mouse.get_pressed()[0]
    if player.alive and move:
        player.slide(move.normalize() * RUN * dt)
    if player.alive and firing and aim and world.time >= next_shot:
        velocity, next_shot = aim.normalize() * BULLET, world.time + RELOAD
        world.shoot(player, velocity, damage=20, name="mine", knockback=60)
        world.noise(player.position, 20 * METRE, source=player)

    world.step(dt)
    sync(sprites, world, figure, animate=fade_corpses)

    screen.fill((40, 46, 60))
    draw(screen, world, layers=lurker.debug.DEFAULT_LAYERS if debugging else ["attacks"])
    for wall in WALLS:
        pygame.draw.rect(screen, (110, 124, 154), wall, border_radius=4)
    sprites.draw(screen)
    pygame.draw.circle(screen, "mediumseagreen" if player.alive else "grey", player.position, 10)
    shots = world.projectiles
    for position, name in zip(shots.positions, shots.names, strict=True):
        pygame.draw.circle(screen, "white" if name == "mine" else "orange", position, 4)
    status = f"Wave {director.wave} of {len(WAVES)}    Health {player.health:.0f}"
    ending = "You win!" if director.finished else "" if player.alive else "You died."
    screen.blit(font.render(f"{status}    {ending}", True, "white"), (12, 612))
    pygame.display.flip()

pygame.quit()
