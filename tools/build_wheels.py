"""Build wheels that hold the native library: one for each system, all from any one of them."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parent.parent
# The library must be made from the very files that go into the wheel, not from an installed copy.
sys.path.insert(0, str(ROOT / "src"))

from lurker._errors import LurkerError, missing_extra  # noqa: E402
from lurker._jit._linker import has_linker  # noqa: E402
from lurker._jit._prebuild import build_library  # noqa: E402
from lurker._jit._systems import SYSTEMS, System, this_system  # noqa: E402


def build_wheel(system: System, out: Path) -> Path:
    """The project's usual wheel, with the library added and tagged for its system."""
    with tempfile.TemporaryDirectory() as folder:
        files = build_library(Path(folder), system, sealed=False)

        class NativeBuilder(WheelBuilder):
            def get_default_build_data(self) -> dict[str, Any]:
                return super().get_default_build_data() | {
                    "tag": f"py3-none-{system.wheel}",
                    "pure_python": False,
                    "force_include": {str(f): f"lurker/_jit/prebuilt/{f.name}" for f in files},
                }

        (wheel,) = NativeBuilder(str(ROOT)).build(directory=str(out), versions=["standard"])
    return Path(wheel)


def main() -> None:
    known = SYSTEMS | ({"this": here} if (here := this_system()) else {})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="dist by default")
    options = parser.parse_args()
    if unknown := sorted(set(options.systems) - set(known)):
        parser.error(f"no system is called {', '.join(unknown)}. Choose from {', '.join(known)}.")
    try:
        if not has_linker():
            raise missing_extra("Building the native library", "ziglang", "ship")
        for name in options.systems or SYSTEMS:
            print(build_wheel(known[name], options.out.resolve()), flush=True)
    except (LurkerError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
