"""The part of the scene that stands still: village, sky, fires, gas and the moon's shadows."""

from __future__ import annotations

import math
import random
from typing import Any, NamedTuple

import numpy as np
from panda3d import core

from tripod_attack._art import backdrops
from tripod_attack._art.model import Mesh, ball
from tripod_attack._art.noise import Pixels
from tripod_attack._art.scenery import Reach, Square, baked_light, build_scenery
from tripod_attack._view import effects
from tripod_attack._view.assets import Assets, Node, geom_node, picture, texture
from tripod_attack._view.effects import Sprite
from tripod_attack._view.film import Film
from tripod_attack._view.lighting import Lighting, Mood
from tripod_attack._village import plan
from tripod_attack._village.plan import Floats
from tripod_attack._village.slabs import Finish
from tripod_attack._village.village import Village


class Set(NamedTuple):
    """The arrays that a landscape is built from. They are slow to make, and need no window."""

    village: Village
    squares: dict[Square, list[tuple[Mesh, Floats]]]
    ground: Pixels
    sky: Pixels


def paint_set(village: Village) -> Set:
    """Model, paint and light the village."""
    squares = {
        square: [(mesh, baked_light(village, mesh.points, mesh.normals)) for mesh in model.meshes]
        for square, model in build_scenery(village).items()
    }
    for parts in squares.values():
        for mesh, _ in parts:
            picture(mesh.texture)
    return Set(village, squares, backdrops.ground_map(village), backdrops.sky())


class Landscape:
    """The village under ``root``, at one quality."""

    def __init__(self, base: Any, painted: Set, assets: Assets) -> None:
        self.assets, self._base = assets, base
        bins = core.CullBinManager.get_global_ptr()
        if bins.find_bin("ground") < 0:
            bins.set_bin_type(bins.find_bin("opaque"), bins.BT_front_to_back)
            # What covers most of the screen goes last, so that most of it is never shaded.
            bins.add_bin("ground", bins.BT_front_to_back, 22)
            bins.add_bin("sky", bins.BT_unsorted, 24)
        self.root = base.render.attach_new_node("landscape")
        self.root.set_shader_input("ground_map", texture(painted.ground))
        self.lighting = Lighting(self.root, assets.quality)
        self._solid = self.root.attach_new_node("solid")
        self._build(painted)
        self._buffer = self._cast_shadows()
        self._hang_sky(painted.sky)
        for flame in painted.village.flames:
            reach = assets.quality.far if flame.size > 0.15 and flame.reach > 8 else 45
            effects.fire(assets, flame).reparent_to(_within(self.root, flame.at, reach))
        self._release_gas(painted.village)
        self._film = Film(base, assets.quality.most_rows)

    def remove(self) -> None:
        """Take it all down."""
        self.root.remove_node()
        self._film.remove()
        if self._buffer:
            self._base.graphicsEngine.remove_window(self._buffer)

    def set_mood(self, eye: plan.Point, time: float, mood: Mood) -> None:
        """Set the camera, the clock and the tints for this frame."""
        self.lighting.set_scene(eye, time, self._film.fit(), mood)
        self._moon.set_color_scale(*[(1 - mood.gas) * (1 - 0.7 * mood.dawn)] * 4)

    def _build(self, painted: Set) -> None:
        quality = self.assets.quality
        limits = {
            Reach.FAR: (0, quality.far),
            Reach.BEYOND: (quality.middle, quality.far),
            Reach.MIDDLE: (0, quality.middle),
            Reach.NEAR: (0, quality.near),
            Reach.GRASS: (0, quality.grass),
        }
        for (reach, column, row), parts in painted.squares.items():
            middle = (column + 0.5) * reach.side, (row + 0.5) * reach.side, 2.0
            least, most = (limit and limit + reach.side / 2 for limit in limits[reach])
            square = _within(self._solid, middle, most, least)
            for mesh, light in parts:
                self.assets.surface(mesh, light).reparent_to(square)

    def _cast_shadows(self) -> Any:
        """Draw the village once from the moon. Nothing that it holds ever moves."""
        lens = core.OrthographicLens()
        lens.set_film_size(320, 190)
        lens.set_near_far(100, 500)
        camera = self._solid.attach_new_node(core.Camera("moon", lens))
        camera.set_pos(core.Vec3(*backdrops.MOON) * 300)
        camera.look_at(0, 0, 3)
        to_unit = core.Mat4.scale_mat(0.5) * core.Mat4.translate_mat(0.5, 0.5, 0.5)
        to_moon = self._solid.get_mat(camera) * lens.get_projection_mat() * to_unit
        depth = core.Texture("moon")
        depth.setup_2d_texture(1, 1, core.Texture.T_float, core.Texture.F_depth_component)
        depth.set_clear_color((1, 1, 1, 1))  # all lit, on a card that cannot draw to a texture
        depth.minfilter = depth.magfilter = core.SamplerState.FT_shadow
        depth.wrap_u = depth.wrap_v = core.SamplerState.WM_clamp
        self.root.set_shader_inputs(moon_depth=depth, to_moon=to_moon)

        wanted = core.FrameBufferProperties()
        wanted.depth_bits = 24
        side, window = self.assets.quality.shadow_pixels, self._base.win
        buffer = self._base.graphicsEngine.make_output(
            window.pipe, "moon", -2, wanted, core.WindowProperties.size(side, side // 2),
            core.GraphicsPipe.BF_refuse_window, window.gsg, window,
        )  # fmt: skip
        if buffer:
            buffer.add_render_texture(depth, buffer.RTM_bind_or_copy, buffer.RTP_depth)
            shader = core.ShaderAttrib.make(self.assets.shader("depth"), 10)
            camera.node().set_initial_state(core.RenderState.make(shader))
            camera.node().set_scene(self._solid)
            camera.node().set_lod_scale(1e4)
            buffer.make_display_region().camera = camera
            self._base.camNode.active = False
            self._base.graphicsEngine.render_frame()
            self._base.camNode.active = True
            buffer.active = False
        return buffer

    def _hang_sky(self, clouds: Pixels) -> None:
        (mesh,) = ball(Finish("sky"), 1, 32).meshes
        dome = geom_node(mesh._replace(triangles=mesh.triangles[:, ::-1]), mesh.uvs)
        dome.set_shader(self.assets.shader("sky"))
        dome.set_texture(texture(clouds))
        dome.set_bin("sky", 0)
        dome.set_depth_write(False)
        dome.node().set_bounds(core.OmniBoundingVolume())
        dome.node().set_final(True)
        dome.reparent_to(self.root)
        x, y, z = (part * 400 for part in backdrops.MOON)
        face = texture(backdrops.moon())
        self._moon = effects.sprites(self.assets, [Sprite((x, y, z), 17)], "PICTURE", face)
        self._moon.reparent_to(self.root)

    def _release_gas(self, village: Village) -> None:
        uniform, hollow = random.Random(0).uniform, plan.HOLLOW
        banks = []
        # Even steps: the golden angle would match the puffs' ages, and leave one side bare.
        for turn in np.linspace(0, math.tau, 22 + self.assets.quality.puffs * 3, endpoint=False):
            out = hollow.radius * 0.78 * math.sqrt(uniform(0.02, 1))
            at = hollow.x + out * math.cos(turn), hollow.y + out * math.sin(turn)
            banks.append(
                Sprite((*at, village.gas_level - uniform(0, 1)), 3.4, (0.17, 0.24, 0.09, 0.7))
            )
        middle = hollow.x, hollow.y, village.gas_level
        gas = effects.puffs(self.assets, banks, effects.GAS)
        gas.reparent_to(_within(self.root, middle, self.assets.quality.far))


def _within(parent: Node, middle: plan.Point, reach: float, least: float = 0.0) -> Node:
    """A node whose children show only while the camera is within reach."""
    switch = core.LODNode("within")
    switch.add_switch(reach, least)
    switch.center = middle
    return parent.attach_new_node(switch).attach_new_node("shown")
