import struct

import numpy as np
import pytest
import shapely
import trimesh
from level_files import gltf_of, write_gltf
from PIL import Image

import lurker
from lurker import load_level
from lurker.levels._level import geometry_of

FLOOR = [(0, 0, 0), (0, 0, 4), (6, 0, 4), (6, 0, 0)], [(0, 1, 2), (0, 2, 3)]
FENCE = [(0, 0, 0), (0, 0, 4), (0, 3, 4), (0, 3, 0)], FLOOR[1]
U_SHAPE = [(0, 0), (0, 5), (2, 5), (2, 1), (4, 1), (4, 5), (6, 5), (6, 0)]


def triangles_of(level):
    return geometry_of(level).frame.points_out(geometry_of(level).shape.vertices)[
        geometry_of(level).shape.triangles
    ]


def upward_areas(level):
    a, b, c = triangles_of(level).transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 1] / 2


def obj_of(vertices, faces, head=""):
    """Faces count back from the end, so that several of these can be joined."""
    lines = [head, *(f"v {x} {y} {z}" for x, y, z in vertices)]
    lines += ["f " + " ".join(f"{index - len(vertices)}//1" for index in face) for face in faces]
    return "\n".join(lines) + "\n"


def ply_of(vertices, faces, form):
    head = f"ply\nformat {form} 1.0\ncomment made by a test\nelement vertex {len(vertices)}\n"
    head += "property float x\nproperty float y\nproperty double z\nproperty uchar red\n"
    head += f"element face {len(faces)}\nproperty list uchar int vertex_index\nend_header\n"
    rows = [("ffdB", (*v, 9)) for v in vertices] + [(f"B{len(f)}i", (len(f), *f)) for f in faces]
    if form == "ascii":
        return (head + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    order = ">" if "big" in form else "<"
    return head.encode() + b"".join(struct.pack(order + kinds, *row) for kinds, row in rows)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("obj", {}),
        ("glb", {}),
        ("ply", {}),
        ("ply", {"encoding": "ascii"}),
        ("stl", {}),
        ("stl_ascii", {}),
    ],
)
def test_files_written_by_trimesh_are_known_by_their_content(tmp_path, kind, options):
    mesh = trimesh.creation.icosphere(1, 5.0).apply_translation((10, 20, -30))
    data = mesh.export(file_type=kind, **options)
    (tmp_path / "mesh").write_bytes(data.encode() if isinstance(data, str) else data)
    level = load_level(tmp_path / "mesh", up="z", units_per_metre=2)
    assert (level.dimensions, level.up, level.units_per_metre) == (3, "z", 2)
    np.testing.assert_allclose(triangles_of(level), mesh.triangles, atol=1e-5)


@pytest.mark.parametrize("form", ["obj", "ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize("first", range(8))
def test_a_concave_face_covers_only_its_own_ground(tmp_path, form, first):
    vertices = [(x, 0, z) for x, z in [*U_SHAPE, (8, 0), (8, 1), (9, 0)]]
    faces = [(8, 9, 10), np.roll(range(8), first).tolist(), (8, 9, 10)]
    data = obj_of(vertices, faces).encode() if form == "obj" else ply_of(vertices, faces, form)
    (tmp_path / "mesh").write_bytes(data)
    level = load_level(tmp_path / "mesh")
    ground = shapely.union_all(shapely.polygons(triangles_of(level)[1:-1, :, ::2]))
    assert ground.equals(shapely.Polygon(U_SHAPE))
    assert (upward_areas(level) > 0).all()
    assert upward_areas(level).sum() == pytest.approx(22 + 1)


def test_a_face_with_a_bridged_hole_keeps_the_hole(tmp_path):
    ring = [(0, 0), (0, 6), (6, 6), (6, 0), (2, 2), (4, 2), (4, 4), (2, 4)]
    face = [0, 1, 2, 3, 0, 4, 5, 6, 7, 4]
    (tmp_path / "a.obj").write_text(obj_of([(x, 0, z) for x, z in ring], [face]))
    assert np.abs(upward_areas(load_level(tmp_path / "a.obj"))).sum() == pytest.approx(32)


@pytest.fixture(params=["yard.obj", "yard.glb", "yard.gltf"])
def yard(request, tmp_path):
    """A floor with a hedge across it at x = 2, and a window at x = 4."""
    file = tmp_path / request.param
    if file.suffix == ".obj":
        hedge, window = (np.add(FENCE[0], (x, 0, 0)) for x in (2, 4))
        text = obj_of(*FLOOR, "o Ground") + obj_of(hedge, FENCE[1], "o Garden\ng Hedge.001")
        file.write_text(text + obj_of(window, FENCE[1], "o Window\nusemtl Glass"))
        return file
    nodes = [
        {"name": "Ground", "mesh": 0},
        {"name": "Garden", "children": [2]},
        {"name": "Hedge.001", "mesh": 1, "translation": [2, 0, 0]},
        {"name": "Window", "mesh": 2, "translation": [4, 0, 0]},
    ]
    document, buffer = gltf_of([FLOOR, FENCE, FENCE], nodes, materials=[{"name": "Glass"}])
    document["meshes"][2]["primitives"][0]["material"] = 0
    return write_gltf(file, document, buffer)


@pytest.mark.parametrize(
    ("options", "sees", "walks"),
    [
        ({}, [False, False], [False, False]),
        ({"cover": "garden", "barriers": "glass"}, [False, True], [True, False]),
        ({"walls": ["ground", "hedge*"]}, [False, True], [False, True]),
        ({"barriers": lambda part: part.layer == "Garden"}, [True, False], [False, False]),
    ],
)
def test_nodes_can_be_solid_cover_or_barriers(yard, options, sees, walks):
    level = load_level(yard, **options)
    assert level.lines_of_sight([(1, 1, 2), (3, 1, 2)], [(3, 1, 2), (5, 1, 2)]).tolist() == sees
    assert [level.navmesh().path((x, 0, 2), (x + 2, 0, 2)).complete for x in (1, 3)] == walks
    hedge = level.marker("Hedge.001")
    assert (hedge.position, hedge.layer) == ((2, 1.5, 2), "Garden")


def test_a_ready_navmesh_comes_from_a_node_or_a_file(yard):
    by_node = load_level(yard, navmesh="Ground")
    assert by_node.line_of_sight((1, 1, 2), (1, -1, 2))
    (yard.parent / "nav.obj").write_text(obj_of(*FLOOR))
    for level in (
        by_node,
        load_level(yard, navmesh="nav.obj"),
        load_level(yard.parent / "nav.obj", navmesh=yard.parent / "nav.obj"),
    ):
        assert level.navmesh().area == pytest.approx(24)
        assert level.navmesh().path((1, 0, 2), (5, 0, 2)).length == pytest.approx(4)
    with pytest.raises(lurker.BadFileError, match=r"lost\.obj: no such file"):
        load_level(yard, navmesh="lost.obj")


def test_a_node_tree_is_flattened_as_trimesh_flattens_it(tmp_path):
    matrix = trimesh.transformations.rotation_matrix(1.0, (1, 2, 3), (4, 5, 6))
    nodes = [
        {"children": [1, 2], "rotation": [0.1, 0.7, 0.1, 0.7], "scale": [1, 2, 3]},
        {"mesh": 0, "translation": [5, 1, 0]},
        {"mesh": 0, "matrix": matrix.T.ravel().tolist(), "children": [3]},
        {"mesh": 0, "translation": [0, 0, 9], "scale": [0.5, 1, 1]},
        {"mesh": 0, "name": "in no scene"},
    ]
    file = write_gltf(tmp_path / "a.glb", *gltf_of([FLOOR], nodes, scenes=[{"nodes": [0]}]))
    expected = trimesh.load(file, process=False).to_geometry().triangles
    ours = triangles_of(load_level(file, up="y"))
    np.testing.assert_allclose(np.sort(ours, axis=0), np.sort(expected, axis=0), atol=1e-6)


def test_a_mirrored_room_has_the_same_area_and_its_markers_are_mirrored(tmp_path):
    levels = []
    for sign in (1, -1):
        spawn = {"name": "Start", "translation": [5, 0, 1], "extras": {"type": "guard", "hp": 3}}
        nodes = [{"scale": [sign, 1, 1], "children": [1, 2]}, {"mesh": 0}, spawn]
        levels.append(load_level(write_gltf(tmp_path / "a.glb", *gltf_of([FLOOR], nodes))))
        assert upward_areas(levels[-1]).tolist() == [12, 12]
        marker = levels[-1].marker("guard")
        assert (marker.position, marker.properties["hp"]) == ((5 * sign, 0, 1), 3)
    assert levels[1].navmesh().area == pytest.approx(levels[0].navmesh().area, rel=0.01)


@pytest.mark.parametrize(("mode", "indices"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans(tmp_path, mode, indices):
    document, buffer = gltf_of([(FLOOR[0], indices)], [{"mesh": 0}])
    document["meshes"][0]["primitives"][0]["mode"] = mode
    level = load_level(write_gltf(tmp_path / "a.glb", document, buffer))
    assert upward_areas(level).tolist() == [12, 12]


def test_instances_and_interleaved_sparse_and_quantised_arrays(tmp_path):
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}
    nodes = [{"mesh": 0, "extensions": instancing}]
    document, buffer = gltf_of([FLOOR, ([(0, 0, 0), (0, 7, 0)], [1])], nodes)
    packed = np.pad(np.array(FLOOR[0], "<i2"), [(0, 0), (0, 1)]).tobytes()
    view = {"buffer": 0, "byteOffset": len(buffer), "byteLength": 32, "byteStride": 8}
    document["bufferViews"].append(view)
    document["accessors"][0] |= {"bufferView": 4, "componentType": 5122}
    changed = {
        "indices": {"bufferView": 3, "componentType": 5125},
        "values": {"bufferView": 2, "byteOffset": 12},
    }
    document["accessors"][2] |= {"bufferView": None, "sparse": {"count": 1} | changed}
    level = load_level(write_gltf(tmp_path / "a.glb", document, buffer + packed))
    assert level.bounds == ((0, 0, 0), (6, 7, 4))
    assert upward_areas(level).tolist() == [12] * 4


def test_a_buffer_comes_only_from_a_local_file(tmp_path):
    document, buffer = gltf_of([FLOOR], [{"mesh": 0}])
    (tmp_path / "My Data.bin").write_bytes(buffer)

    def load(uri):
        document["buffers"][0]["uri"] = uri
        return load_level(write_gltf(tmp_path / "a.gltf", document, b""))

    assert load("my%20data.bin").bounds == ((0, 0, 0), (6, 0, 4))
    for uri in ("https://example.invalid/a.bin", "//example.invalid/a.bin"):
        with pytest.raises(lurker.BadFileError, match="not a local file"):
            load(uri)
    with pytest.raises(lurker.BadFileError, match=r"'lost\.bin' is missing"):
        load("lost.bin")


@pytest.mark.parametrize(
    ("nodes", "more", "message"),
    [
        ([{"mesh": 0}], {"extensionsRequired": ["KHR_draco_mesh_compression"]}, "Draco"),
        ([{"name": "Lamp"}], {}, "empty"),
        ([{"mesh": 0, "scale": [1000] * 3}], {}, "too large.*units_per_metre=1000"),
        ([{"mesh": 0, "scale": [np.nan] * 3}], {}, "NaN"),
        ([{"mesh": 3}], {}, "mesh 3"),
        ([{"children": [1]}, {"children": [0]}], {"scenes": [{"nodes": [0]}]}, "own ancestor"),
    ],
)
def test_bad_gltf_names_the_cause(tmp_path, nodes, more, message):
    with pytest.raises(lurker.BadFileError, match=f"a.glb: .*{message}"):
        load_level(write_gltf(tmp_path / "a.glb", *gltf_of([FLOOR], nodes, **more)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Blender\no Cube\n", "empty"),
        ("v 0 0 0\nv 1 0 0\nv 0 0 1\n", "empty"),
        ("o A\nv 0 0 0\nv nan 0 0\nv 0 0 1\nf 1 2 3\n", "NaN"),
        ("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 4\n", "not among the 3"),
        ("v 0 0 0\nv 1 0\n", "line 2"),
        ("v 0,5 0 0\n", "commas"),
    ],
)
def test_bad_obj_names_the_cause(tmp_path, text, message):
    (tmp_path / "a.obj").write_text(text)
    with pytest.raises(lurker.BadFileError, match=message):
        load_level(tmp_path / "a.obj")


def test_a_mesh_that_lies_flat_with_z_up_gets_a_warning(tmp_path):
    (tmp_path / "a.obj").write_text(obj_of([(x, z, y) for x, y, z in FLOOR[0]], FLOOR[1]))
    with pytest.warns(lurker.LurkerWarning, match='up="z"'):
        load_level(tmp_path / "a.obj")


@pytest.mark.parametrize(
    ("name", "white", "kind"),
    [
        ("a.png", 255, np.uint8),
        ("a.png", 65535, np.uint16),
        ("a.pgm", 255, np.uint8),
        ("a.tif", 1, np.float32),
    ],
)
def test_an_image_is_a_height_map(tmp_path, name, white, kind):
    Image.fromarray(np.array([[white, 0, 0], [0, 0, 0]], kind)).save(tmp_path / name)
    for up, top_left in (("y", (0, 3, 0)), ("z", (0, 2, 3))):
        points = triangles_of(load_level(tmp_path / name, cell=2, height=3, up=up)).reshape(-1, 3)
        assert {tuple(point) for point in points if point["xyz".index(up)]} == {top_left}
        assert points[:, 0].max() == 4


def unusual_floors():
    obj, ply = obj_of(*FLOOR), ply_of(*FLOOR, "ascii")
    stl = trimesh.Trimesh(*FLOOR).export(file_type="stl")
    text = trimesh.Trimesh(*FLOOR).export(file_type="stl_ascii")
    strip = ply_of(FLOOR[0], [(0, 1, 3, 2, -1, 0, 1)], "binary_little_endian")
    return {
        "backslash.obj": obj_of(*FLOOR, head="# From C:\\levels\\").encode(),
        "loose edge.obj": obj.replace("f ", "f 1 2\nf ", 1).encode(),
        "comment.ply": ply.replace(b"made by a test", b"up to end_header"),
        "strips.ply": strip.replace(b"face", b"tristrips").replace(b"_index", b"_indices"),
        "uncounted.stl": stl[:80] + bytes(4) + stl[84:],
        "spaced.stl": text.replace("endsolid", "end solid").encode(),
    }


@pytest.mark.parametrize("name", unusual_floors())
def test_the_habits_of_other_exporters(tmp_path, name):
    (tmp_path / name).write_bytes(unusual_floors()[name])
    assert upward_areas(load_level(tmp_path / name)).tolist() == [12, 12]


def test_obj_names_keep_their_numbers(tmp_path):
    text = obj_of(*FLOOR, "o Box#1") + obj_of(*FENCE, "o Box #2 # the fence")
    (tmp_path / "a.obj").write_text(text)
    assert [marker.name for marker in load_level(tmp_path / "a.obj").markers] == ["Box#1", "Box #2"]


def test_with_no_default_scene_the_first_that_has_nodes_is_read(tmp_path):
    parts = gltf_of([FLOOR, FENCE], [{"mesh": 0}, {"mesh": 1}], scenes=[{}, {"nodes": [0]}])
    write_gltf(tmp_path / "a.glb", *parts)
    assert upward_areas(load_level(tmp_path / "a.glb")).tolist() == [12, 12]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_a_required_extension_that_could_change_the_geometry_is_named(tmp_path, name):
    harmless = ["KHR_materials_unlit", "EXT_texture_webp", "KHR_lights_punctual"]
    harmless += ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing"]

    def load(*more):
        listed = {"extensionsRequired": [*harmless, *more], "extensionsUsed": ["ACME_optional"]}
        return load_level(write_gltf(tmp_path / name, *gltf_of([FLOOR], [{"mesh": 0}], **listed)))

    assert upward_areas(load()).sum() == 24
    with pytest.warns(lurker.LurkerWarning, match="requires ACME_bend, ACME_materials_displace,"):
        assert upward_areas(load("ACME_bend", "ACME_materials_displace")).sum() == 24


def test_curved_surfaces_in_an_obj_file_are_not_left_out_in_silence(tmp_path):
    curved = "cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 4 3\nend\n"
    (tmp_path / "a.obj").write_text(obj_of(*FLOOR) + curved)
    with pytest.warns(lurker.LurkerWarning, match="free-form surfaces"):
        assert upward_areas(load_level(tmp_path / "a.obj")).sum() == 24
