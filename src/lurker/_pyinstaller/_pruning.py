"""Leaving out the large, optional parts of Lurker's dependencies that it never uses."""

from __future__ import annotations

import contextlib
from typing import Any

# For each package, imports that it can do without, as (importer, imported).
_SPARE = {
    # 12 MB, for PyPy.
    "zstandard": [("zstandard", "zstandard.backend_cffi")],
    # 6 MB of AVIF, WebP and colour profiles. Pillow goes on without what is missing.
    "PIL": [
        *((each, "PIL._avif") for each in ("PIL.AvifImagePlugin", "PIL")),
        *((each, "PIL._webp") for each in ("PIL.WebPImagePlugin", "PIL")),
        *((each, "PIL._imagingcms") for each in ("PIL.ImageCms", "PIL")),
    ],
    # 4 MB, wherever they happen to be installed. NumPy only prints its settings with YAML, and
    # tomli, which Python 3.11 has no need of, brings all of setuptools along.
    "msgspec": [("msgspec.yaml", "yaml"), ("numpy.__config__", "yaml"), ("msgspec.toml", "tomli")],
    # 5 MB, which NumPy imports only when it is asked for. Its tests bring a debugger along.
    "numpy": [
        *(
            ("numpy", f"numpy.{each}")
            for each in ("f2py", "fft", "polynomial", "random", "testing")
        ),
        ("numpy._pytesttester", "numpy.testing"),
        ("numpy.lib._utils_impl", "pydoc"),
    ],
}
# Others that import a package, and are known to need none of its spare parts.
_FRUGAL_USERS = {"numpy": {"PIL", "pygame", "pythoncdt", "shapely"}}


def prune(graph: Any) -> None:
    """Cut those imports from PyInstaller's graph, in each package that the game does not use."""
    for package, imports in _SPARE.items():
        if _importers(graph, package) <= {"lurker", package, *_FRUGAL_USERS.get(package, ())}:
            for importer, imported in imports:
                # An importer that joined the graph later would bring the import back.
                with contextlib.suppress(ImportError):
                    graph.import_hook(importer)
                    graph.removeReference(importer, imported)


def _importers(graph: Any, package: str) -> set[str]:
    """The scripts and top-level packages that import any module of a package."""
    return {
        importer.partition(".")[0]
        for node in graph.iter_graph()
        if node.identifier.partition(".")[0] == package
        for importer, _ in graph.get_importers(node.identifier)
    }
