"""Sight rays beside Embree's, and what else the scenery costs."""

from __future__ import annotations

import math

import numpy as np
import trimesh
from report import Row, UnavailableError, best_seconds, real_level, show

import lurker

RAYS = 100_000
LONGEST = 25.0
EYE_HEIGHT = 1.6


def sight_lines(mesh: trimesh.Trimesh) -> tuple[np.ndarray, np.ndarray]:
    """Lines from an eye above the floor, in any direction near the level, up to 25 m long."""
    random = np.random.default_rng(0)
    weights = mesh.area_faces * (mesh.face_normals[:, 1] > math.cos(math.radians(45)))
    floors = mesh.triangles[random.choice(len(weights), RAYS, p=weights / weights.sum())]
    eyes = np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], RAYS), floors)
    eyes[:, 1] += EYE_HEIGHT
    turns = random.uniform(0, math.tau, RAYS)
    ways = np.column_stack([np.cos(turns), random.normal(0, 0.1, RAYS), np.sin(turns)])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return eyes, eyes + ways * random.uniform(0.1, LONGEST, (RAYS, 1))


def beside_embree() -> Row:
    try:
        from embreex.mesh_construction import TriangleMesh
        from embreex.rtcore_scene import EmbreeScene
    except ImportError:
        raise UnavailableError("Embree is missing: pip install embreex") from None

    mesh = trimesh.load(real_level("meshes/dungeon.obj"), force="mesh", process=False)
    level, scene = lurker.Level.from_triangles(mesh.vertices, mesh.faces), EmbreeScene()
    TriangleMesh(scene, np.asarray(mesh.vertices, np.float32), np.asarray(mesh.faces, np.int32))
    starts, ends = sight_lines(mesh)
    # Embree gets its input ready made, while Lurker's time includes checking and converting it.
    lengths = np.linalg.norm(ends - starts, axis=1).astype(np.float32)
    rays = starts.astype(np.float32), ((ends - starts) / lengths[:, None]).astype(np.float32)
    ours = best_seconds(lambda: level.lines_of_sight(starts, ends), 9)
    peer = best_seconds(lambda: scene.run(*rays, dists=lengths, query="OCCLUDED"), 9)
    return Row(
        "Batched sight rays up to 25 m on `dungeon.obj`",
        f"{ours / RAYS * 1e6:.2f} µs ({ours / peer:.1f} ×)",
        f"Embree {peer / RAYS * 1e6:.2f} µs",
        "within 3 ×",
        ours <= 3 * peer,
    )


def on_a_grid() -> list[Row]:
    random = np.random.default_rng(0)
    level = lurker.Level.from_grid(np.kron(random.random((192, 256)) < 0.1, np.ones((4, 4), bool)))
    starts = random.uniform(0, (1024, 768), (RAYS, 2))
    offsets = np.exp(1j * random.uniform(0, math.tau, RAYS)) * random.uniform(0.1, LONGEST, RAYS)
    ends = starts + np.column_stack([offsets.real, offsets.imag])
    pairs = list(zip(starts[:2000].tolist(), ends[:2000].tolist(), strict=True))
    batched = best_seconds(lambda: level.lines_of_sight(starts, ends)) / RAYS
    single = best_seconds(lambda: [level.line_of_sight(a, b) for a, b in pairs]) / len(pairs)
    return [
        Row("Batched sight rays up to 25 m on a 1024 × 768 grid", f"{batched * 1e6:.2f} µs"),
        Row("One `line_of_sight` call from Python", f"{single * 1e6:.1f} µs"),
    ]


def measure() -> list[Row]:
    return [beside_embree(), *on_a_grid()]


if __name__ == "__main__":
    show(measure())
