"""``lurker profile``."""

from typing import Annotated

import typer


def profile(
    name: Annotated[str, typer.Argument(help="A preset, such as guard, or a TOML file.")],
) -> None:
    """Print a profile in full, with its units, ready to edit."""
    from lurker.simulation._profile import named_or_loaded

    print(named_or_loaded(name).to_toml(), end="")
