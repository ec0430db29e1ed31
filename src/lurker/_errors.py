"""Every error and warning that Lurker raises."""

from __future__ import annotations

import difflib
import inspect
import os
import warnings
from collections.abc import Iterable


class LurkerError(Exception):
    """The base of every error that Lurker raises."""


class BadValueError(LurkerError, ValueError):
    """An argument or a setting that cannot be used."""


class BadFileError(LurkerError, ValueError):
    """A file that is missing, damaged, too large or of a kind that Lurker cannot read or write."""


class GoneError(LurkerError):
    """An order for something that has died or left the world."""


class BrainError(LurkerError):
    """A brain's own code raised. The original error is the ``__cause__``."""


class MissingExtraError(LurkerError, ImportError):
    """An optional dependency is not installed."""


class LurkerWarning(UserWarning):
    """Something that works, but is probably not what was meant."""


def warn(message: str) -> None:
    """Issue a warning that points at the user's line, however deep in Lurker it arises."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LurkerWarning, stacklevel=level)


def suggest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the likeliest choice, or else lists them."""
    names = sorted(choices)
    by_lower = {name.lower(): name for name in names}
    close = difflib.get_close_matches(str(word).lower(), by_lower, n=1)
    if close:
        return f"Did you mean {by_lower[close[0]]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."


def missing_extra(what: str, package: str, extra: str) -> MissingExtraError:
    """The error for a feature whose optional dependency is absent."""
    return MissingExtraError(
        f"{what} needs {package}, which is not installed. Install it with: pip install {package} "
        f'(or, in a checkout of Lurker: pip install ".[{extra}]")'
    )
