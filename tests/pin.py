"""Compare the pinned scenes with how they go now, or pin them afresh.

python tests/pin.py [SCENE ...]                 say when and what first differs
python tests/pin.py --against OTHER/src [...]   show the first values that differ from it
python tests/pin.py --renew [...]               accept a change that was meant
"""

import argparse
import itertools
import sys

from pinned import trace
from pinned.scenes import SCENES, play
from support import python

_LINES_SHOWN = 6


def against(source, name):
    """The first lines in which the full traces of two checkouts differ, or None."""
    other = python(__file__, "--print", name, env={"PYTHONPATH": source})
    if other.returncode:
        sys.exit(other.stderr)
    pairs = itertools.zip_longest(other.stdout.splitlines(), play(name, full=True).lines)
    unlike = (f"\n  there {theirs}\n  here  {ours}" for theirs, ours in pairs if theirs != ours)
    return "".join(itertools.islice(unlike, _LINES_SHOWN)) or None


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("scenes", nargs="*", help=f"any of {', '.join(SCENES)}; all by default")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--renew", action="store_true", help="pin the scenes as they go now")
    mode.add_argument("--against", metavar="SRC", help="the src folder of another checkout")
    mode.add_argument("--print", action="store_true", help="list every value that is pinned")
    options = parser.parse_args()
    if unknown := set(options.scenes) - set(SCENES):
        parser.error(f"no scene is called {', '.join(sorted(unknown))}")
    differing = 0
    for name in options.scenes or SCENES:
        if options.print:
            print(*play(name, full=True).lines, sep="\n")
            continue
        if options.against:
            found = against(options.against, name)
        else:
            found = trace.difference(name, played := play(name))
            if options.renew:
                trace.renew(name, played)
        print(f"{name}: {found or 'the same'}", flush=True)
        differing += bool(found)
    if differing and not options.against and trace.arithmetic() != trace.pinned_arithmetic():
        print(f"They were pinned on {trace.pinned_arithmetic()}; this is {trace.arithmetic()}.")
    return 1 if differing and not options.renew else 0


if __name__ == "__main__":
    sys.exit(main())
