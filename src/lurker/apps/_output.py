"""Printing text that people redirect into a file."""

from __future__ import annotations

import io
import sys


def print_document(text: str) -> None:
    """Print a file's content. Redirected, it is UTF-8, and not the system's code page."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    print(text.removesuffix("\n"))
