"""Fetch the gems, with jumpers after you. A and D run, Space jumps, and Tab shows their arcs."""

import pygame

import lurker
from lurker.engines.pygame import draw, level_from_rects

if not getattr(pygame, "IS_CE", False):
    raise SystemExit("This needs pygame-ce: pip uninstall pygame pygame-ce; pip install pygame-ce")

METRE, START = 40, (60, 560)
GRAVITY, JUMP, RUN = 1600, 640, 260  # in pixels and seconds
GROUND = [(0, 560, 560, 40), (660, 560, 300, 40), (330, 460, 60, 100), (760, 240, 200, 30)]
GROUND += [(0, 240, 200, 30)]
LEDGES = [(120, 450, 110, 10), (230, 340, 120, 10), (470, 400, 130, 10), (640, 320, 100, 10)]


def move_player(keys, dt):
    """The game's own physics, which Lurker never touches."""
    global falling, grounded
    player.x += (keys[pygame.K_d] - keys[pygame.K_a]) * RUN * dt
    for wall in player.collideobjectsall(ground):
        player.x = wall.left - player.w if player.centerx < wall.centerx else wall.right
    player.x = pygame.math.clamp(player.x, 0, screen.width - player.w)
    if grounded and keys[pygame.K_SPACE]:
        falling = -JUMP
    falling, feet, grounded = falling + GRAVITY * dt, player.bottom, False
    player.y += falling * dt
    under = [each for each in ledges if each.top >= feet and not keys[pygame.K_s]]
    for wall in player.collideobjectsall(ground + under):
        grounded = falling > 0
        player.y, falling = (wall.top - player.h if grounded else wall.bottom), 0


def figure(feet, facing, colour, height=36):
    box = pygame.FRect(0, 0, 24, height).move_to(midbottom=feet)
    pygame.draw.rect(screen, colour, box, border_radius=7)
    pygame.draw.circle(screen, "white", (box.centerx + 6 * facing, box.top + 11), 5)
    pygame.draw.circle(screen, "black", (box.centerx + 8 * facing, box.top + 11), 2)


pygame.init()
screen = pygame.display.set_mode((960, 600))
pygame.display.set_caption("Platformer")
clock, font = pygame.time.Clock(), pygame.Font(None, 22)
ground, ledges = [pygame.Rect(box) for box in GROUND], [pygame.Rect(box) for box in LEDGES]
gems = [pygame.Vector2(spot) for spot in [(40, 215), (535, 375), (920, 215), (900, 535)]]
player, falling, grounded = pygame.FRect(0, 0, 24, 36).move_to(midbottom=START), 0, False

level = level_from_rects(
    ground, one_way=ledges, side_view=True, bounds=screen.get_rect(), units_per_metre=METRE
)
world = lurker.World(level)
target = world.add_target(at=START, radius=12, height=36)
# Profiles are in metres. These jumpers have the player's gravity and jump, and run a little slower.
physics = {"gravity": GRAVITY / METRE, "jump_height": JUMP**2 / (2 * GRAVITY) / METRE}
jumper = lurker.Profile.preset("jumper").replace(movement=physics, sight={"range": 9})
world.spawn(jumper, at=(700, 320))
world.spawn(jumper, at=(900, 560))
world.spawn("walker", at=(100, 240))

facing, debugging, running = 1, False, True
while running:
    dt = min(clock.tick(60) / 1000, 0.05)
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            debugging = not debugging

    keys = pygame.key.get_pressed()
    facing = keys[pygame.K_d] - keys[pygame.K_a] or facing
    move_player(keys, dt)
    target.position = player.midbottom
    gems = [gem for gem in gems if not player.inflate(16, 16).collidepoint(gem)]
    hit = any(isinstance(event, lurker.Hit) for event in world.step(dt))
    if hit or player.top > screen.height:
        player.midbottom, falling = START, 0
        target.warp(START)

    screen.fill((38, 46, 70))
    for wall in ground:
        pygame.draw.rect(screen, (98, 80, 74), wall)
        screen.fill((110, 170, 96), (*wall.topleft, wall.w, 6))
    for ledge in ledges:
        pygame.draw.rect(screen, (190, 146, 92), ledge, border_radius=3)
    for x, y in gems:
        pygame.draw.polygon(screen, "gold", [(x, y - 11), (x + 8, y), (x, y + 11), (x - 8, y)])
    figure(player.midbottom, facing, "mediumseagreen")
    for enemy in world.enemies:
        colour = "tomato" if enemy.profile.name == "jumper" else "orchid"
        figure(enemy.position, enemy.facing[0], colour)
    draw(screen, world, layers=["navmesh", "paths", "states"] if debugging else [])
    status = f"Gems left: {len(gems)}    A, D, Space, S: move    Tab: debug"
    screen.blit(font.render(status if gems else "You got them all!", True, "white"), (12, 8))
    pygame.display.flip()

pygame.quit()
