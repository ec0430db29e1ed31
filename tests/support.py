"""What tests in several folders share."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("LURKER_DATA") or ROOT.parent / "shared" / "data")


def python(*arguments, env=None, cwd=None, timeout=900):
    """Run Python in a new process, and return the finished process with its text."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        cwd=cwd,
        timeout=timeout,
    )


def cli(*arguments, **options):
    """Run the ``lurker`` command."""
    return python("-m", "lurker", *arguments, **options)


def only(events, kind):
    """The events of one class."""
    return [event for event in events if isinstance(event, kind)]
