"""Leaving out the large, optional parts of Lurker's dependencies that it never uses."""

from __future__ import annotations

import contextlib
from typing import Any

# For each package, imports that it can do without, as (importer, imported).
_SPARE = {
    # 12 MB, for PyPy.
    "zstandard": [("zstandard", "zstandard.backend_cffi")],
    # 5 MB. Pillow goes on without a format whose codec is missing.
    "PIL": [("PIL.AvifImagePlugin", "PIL._avif"), ("PIL", "PIL._avif")],
    # 3 MB, wherever PyYAML happens to be installed. NumPy only prints its settings with it.
    "msgspec": [("msgspec.yaml", "yaml"), ("numpy.__config__", "yaml")],
}


def prune(graph: Any) -> None:
    """Cut those imports from PyInstaller's graph, in each package that only Lurker imports."""
    for package, imports in _SPARE.items():
        if _importers(graph, package) <= {"lurker", package}:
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
