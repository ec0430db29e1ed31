"""Flames, smoke, halos and shafts of light. The shaders animate them, at no cost to Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from panda3d import core

from tripod_attack._art.model import Mesh, lathe
from tripod_attack._view.assets import Assets, Node, geom_node
from tripod_attack._village.plan import Point
from tripod_attack._village.slabs import Finish, Flame

Tint = tuple[float, float, float, float]
"""Light to add, and how much of what lies behind to hide."""
FULL: Tint = (1, 1, 1, 1)
ORIGIN: Point = (0.0, 0.0, 0.0)


class Sprite(NamedTuple):
    """One card."""

    at: Point
    size: float
    tint: Tint = FULL


class Drift(NamedTuple):
    """How far a puff rises, scatters and grows over its life, in sizes; and its lives a second."""

    rise: float
    scatter: float
    growth: float
    rate: float


SMOKE = Drift(13, 1.2, 3.0, 0.09)
SPARKS = Drift(130, 36, -0.4, 0.35)
STEAM = Drift(6, 2.2, 2.6, 0.4)
GAS = Drift(0.1, 0.6, 0.3, 0.045)


def _blended(node: Node, shader: Any, picture: Any, order: int) -> Node:
    blend = core.ColorBlendAttrib
    node.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha))
    node.set_shader(shader)
    node.set_texture(picture)
    node.set_depth_write(False)
    node.set_bin("fixed", order)
    return node


def sprites(
    assets: Assets, cards: Sequence[Sprite], kind: str = "GLOW", picture: Any = None
) -> Node:
    """Cards of one kind, as a single node."""
    count = len(cards)
    points = np.repeat([card.at for card in cards], 4, axis=0).astype(float)
    tints = np.repeat([card.tint for card in cards], 4, axis=0)
    sizes = np.array([card.size for card in cards])
    seeds = (np.arange(count) * 0.618034 + points[0, 0] * 0.37) % 1  # evenly spread, however many
    corners = np.tile([(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)], (count, 1))
    triangles = (np.arange(count)[:, None] * 4 + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
    mesh = Mesh(kind, points, points, corners, tints, triangles)
    node = geom_node(mesh, np.stack([sizes, seeds], axis=1).repeat(4, axis=0))
    # The shader moves the corners, so Panda3D cannot work the bounds out for itself.
    spread = np.linalg.norm(points - points.mean(axis=0), axis=1).max() + sizes.max() * 1.5
    node.node().set_bounds(
        core.BoundingSphere(tuple(points.mean(axis=0)), spread + 16 * (kind == "PUFF"))
    )
    node.node().set_final(True)
    node.set_shader_input("drift", (0, 0, 0, 0))
    order = ("PICTURE", "PUFF", "FLAME", "GLOW").index(kind)
    return _blended(
        node, assets.shader("sprite", kind), picture or assets.texture("billows"), order
    )


def puffs(assets: Assets, cards: Sequence[Sprite], drift: Drift) -> Node:
    """Smoke, steam, gas or sparks, which rise and fade for ever."""
    node = sprites(assets, cards, "PUFF")
    node.set_shader_input("drift", tuple(drift))
    return node


def halo(assets: Assets, size: float, tint: Tint = FULL, at: Point = ORIGIN) -> Node:
    """The glare around a lamp."""
    return sprites(assets, [Sprite(at, size, tint)])


def fire(assets: Assets, flame: Flame) -> Node:
    """A flame and its glare; a large one has smoke and sparks too."""
    root = core.NodePath("fire")
    (x, y, z), size = flame.at, flame.size
    tongues = [Sprite(flame.at, size)]
    if size > 0.3:
        tongues += [
            Sprite((x + size * a, y + size * b, z), size * 0.7)
            for a, b in ((0.2, 0.1), (-0.1, -0.2))
        ]
    sprites(assets, tongues, "FLAME").reparent_to(root)
    glare = (0.42, 0.2, 0.06, 0.0) if size < 0.3 else (0.34, 0.12, 0.02, 0.0)
    halo(
        assets, size * 7 if size < 0.3 else size * 1.3, glare, (x, y, z + size * 0.35)
    ).reparent_to(root)
    if size > 1:
        above = x, y, z + size * 0.6
        smoke = Sprite(above, size * 0.36, (0.1, 0.07, 0.06, 0.75))
        puffs(assets, [smoke] * assets.quality.puffs, SMOKE).reparent_to(root)
        puffs(assets, [Sprite(above, 0.05, (3, 1.3, 0.3, 0))] * 16, SPARKS).reparent_to(root)
    return root


def beam(assets: Assets) -> Node:
    """A cone of light along +y. Its scale is its radius at the far end, and its length."""
    outline = [(0.01, 0.01), (0.25, 0.25), (1, 1)]
    (mesh,) = lathe(Finish("beam"), outline, 14).turned(x=-90).meshes
    node = geom_node(mesh, mesh.uvs)
    node.set_two_sided(True)
    return _blended(node, assets.shader("beam"), assets.texture("billows"), 3)


def ray(assets: Assets, start: Point, end: Point) -> Node:
    """The heat ray: a white-hot string of glares, and a blaze where it lands."""
    line = np.linspace(start, end, 110).tolist()
    beads = [Sprite((x, y, z), 0.55, (1.2, 0.42, 0.14, 0)) for x, y, z in line]
    return sprites(assets, [*beads, Sprite(end, 4.0, (2.0, 0.9, 0.3, 0))])
