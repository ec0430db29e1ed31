"""Turns the art's arrays into Panda3D's textures, shaders and nodes."""

from __future__ import annotations

import functools
from importlib import resources
from typing import Any

import numpy as np
from panda3d import core

from tripod_attack._art.backdrops import MOON
from tripod_attack._art.drawings import CUT_OUT, DRAWINGS
from tripod_attack._art.model import Mesh, Model
from tripod_attack._art.noise import Pixels
from tripod_attack._art.textures import TEXTURES
from tripod_attack._settings import Quality
from tripod_attack._village import plan
from tripod_attack._village.ground import MARGIN
from tripod_attack._village.plan import Floats

Node = Any  # Panda3D ships no types


def texture(picture: Pixels, *, repeat: bool = False) -> Any:
    """A smoothly filtered texture."""
    made = core.Texture()
    height, width, _ = picture.shape
    made.setup_2d_texture(width, height, core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
    made.set_ram_image(picture[::-1, :, [2, 1, 0, 3]].tobytes())
    made.minfilter = made.magfilter = core.SamplerState.FT_linear
    made.wrap_u = made.wrap_v = (
        core.SamplerState.WM_repeat if repeat else core.SamplerState.WM_clamp
    )
    return made


@functools.cache
def picture(name: str) -> Pixels:
    """One of the named textures, as an array."""
    return (TEXTURES | DRAWINGS)[name]()


@functools.cache
def _format() -> Any:
    columns = core.GeomVertexArrayFormat()
    for name, count, meaning in (
        ("vertex", 3, core.Geom.C_point),
        ("normal", 3, core.Geom.C_normal),
        ("color", 4, core.Geom.C_color),
        ("texcoord", 4, core.Geom.C_texcoord),
    ):
        columns.add_column(name, count, core.Geom.NT_float32, meaning)
    return core.GeomVertexFormat.register_format(columns)


def geom_node(mesh: Mesh, extra: Floats) -> Node:
    """One mesh as a node. ``extra`` is two more numbers for each point, which follow its uv."""
    rows = np.hstack([mesh.points, mesh.normals, mesh.colours, mesh.uvs, extra])
    data = core.GeomVertexData(mesh.texture, _format(), core.Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(rows.astype(np.float32).ravel())
    triangles = core.GeomTriangles(core.Geom.UH_static)
    triangles.set_index_type(core.Geom.NT_uint32)
    triangles.modify_vertices().modify_handle().copy_data_from(
        mesh.triangles.astype(np.uint32).ravel()
    )
    geom = core.Geom(data)
    geom.add_primitive(triangles)
    node = core.GeomNode(mesh.texture)
    node.add_geom(geom)
    path = core.NodePath(node)
    path.set_attrib(core.ColorAttrib.make_vertex())
    return path


class Assets:
    """The textures and shaders for one quality, each made once."""

    def __init__(self, quality: Quality) -> None:
        self.quality = quality
        self._textures: dict[str, Any] = {}
        self._shaders: dict[tuple[str, ...], Any] = {}

    def texture(self, name: str) -> Any:
        """A texture by its name."""
        if name not in self._textures:
            made = self._textures[name] = texture(picture(name), repeat=name not in CUT_OUT)
            made.minfilter = core.SamplerState.FT_linear_mipmap_nearest
            if self.quality.fine:
                made.minfilter = core.SamplerState.FT_linear_mipmap_linear
                made.anisotropic_degree = self.quality.anisotropy
        return self._textures[name]

    def shader(self, name: str, *switches: str) -> Any:
        """One of the programs in ``glsl``, with some of its switches on."""
        if (key := (name, *switches)) not in self._shaders:
            folder = resources.files(__package__) / "glsl"
            size = 2 * (plan.HALF_WIDTH + MARGIN), 2 * (plan.HALF_LENGTH + MARGIN)
            defined = [f"MOON vec3{MOON}", f"GROUND_SIZE vec2{size}", f"LAMPS {self.quality.lamps}"]
            defined += [*switches, *["FINE"] * self.quality.fine]
            text = "".join(f"#define {line}\n" for line in defined)
            text += "".join(
                (folder / f"{file}.glsl").read_text("utf-8") for file in ("common", name)
            )
            self._shaders[key] = core.Shader.make(
                core.Shader.SL_GLSL,
                f"#version 120\n#define VERTEX\n{text}",
                f"#version 120\n{text}",
            )
        return self._shaders[key]

    def surface(self, mesh: Mesh, light: Floats, *switches: str) -> Node:
        """A lit, solid mesh, with its baked firelight and skylight."""
        node = geom_node(mesh, light)
        if mesh.texture in CUT_OUT:
            switches += ("CUT_OUT",)
            node.set_two_sided(True)
        if mesh.texture == "ground":
            switches += ("GROUND",)
            node.set_bin("ground", 0)
        node.set_shader(self.shader("surface", *switches))
        node.set_texture(self.texture(mesh.texture))
        return node

    def machine(self, model: Model, *switches: str) -> Node:
        """A model that moves, and so has no baked light."""
        root = core.NodePath("machine")
        for mesh in model.meshes:
            light = np.tile((0.0, 1.0), (len(mesh.points), 1))
            self.surface(mesh, light, "MACHINE", *switches).reparent_to(root)
        return root


def in_memory(name: str, content: bytes) -> Any:
    """A file that Panda3D can load and that never touches the disk."""
    files, folder = core.VirtualFileSystem.get_global_ptr(), "/tripod-attack-memory"
    if not files.is_directory(folder):
        files.mount(core.VirtualFileMountRamdisk(), folder, 0)
    path = core.Filename(f"{folder}/{name}")
    files.write_file(path, content, False)
    return path
