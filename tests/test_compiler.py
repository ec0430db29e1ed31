"""Lurker's trimmed compiler gives what plain Numba gives, and shares out its work well."""

from support import python

OURS = "from lurker._jit import helper, inline, kernel"
NUMBAS = """
import numba
helper = inline = kernel = numba.njit(boundscheck=True, error_model="numpy")
"""
PROGRAM = """
import itertools, math
from typing import NamedTuple
import numpy as np
from lurker._jit import F32, I8, U8, U64, Bools, Floats, Ints2, Record, Table, table

class Row(Record):
    x: F32
    n: I8
class Pack(NamedTuple):
    rows: Table[Row]
    grid: Ints2
    flags: Bools
    wide: bool

@inline
def cell(pack: Pack, i: int, j: int) -> tuple[int, bool]:
    return pack.grid[i, j], pack.flags[j] and pack.wide
@helper
def corner(pack: Pack, i: int) -> int:
    return cell(pack, i, -1)[0] + pack.grid[i][0] + len(pack.grid)
@inline
def copy(pack: Pack, i: int, j: int) -> None:
    pack.rows[i] = pack.rows[j]
    pack.rows[-1].n += 100
@kernel
def index(pack: Pack, i: int, j: int, small: U8, large: U64) -> int:
    number, flag = cell(pack, j=j, i=i)
    pack.grid[i, 0] = 2.75 * number
    pack.flags[0] = not flag
    copy(pack, i, j)
    return corner(pack, i) + pack.grid[small, 1] + pack.rows[large].n

@kernel
def arithmetic(a: float, b: F32, n: int, out: Floats) -> None:
    out[0], out[1], out[2] = min(a, b), max(a, b, n), min(n, 2) // max(n, -1)
    out[3], out[4], out[5] = a**3, a % b, (n << 2) / n
    out[6] = int(a) if math.isfinite(a) else abs(n)
    out[7] = b * b if a < b or n else b + n

@kernel
def flow(values: Floats, count: int) -> float:
    last, best = 0.0, 1.0
    for i in range(count):
        if values[i] > best:
            kept = values[i]
            last, best = best, kept
        elif i > 2:
            break
    while count > 0:
        count -= 2
        last, best = best, last + count
    return last * 100 + best

def show(function, *arguments):
    try:
        print(function(*arguments), *arguments)
    except IndexError as error:
        print(error, *arguments)

for i, j, small, large in itertools.product(range(-4, 4), range(-4, 4), (1, 255), (1, 2**64 - 1)):
    rows = table(Row, 3)
    rows["n"] = 40, 50, 60
    pack = Pack(rows, np.arange(6, dtype="i4").reshape(2, 3), np.array([1, 0, 1], bool), True)
    show(index, pack, i, j, np.uint8(small), np.uint64(large))
odd = (0.0, -0.0, 0.1, -2.7, math.inf, math.nan)
for a, b, n in itertools.product(odd, odd, (-3, 0, 5)):
    arithmetic(a, np.float32(b), n, out := np.zeros(8))
    print(out.tolist())
for count in range(7):
    show(flow, np.array([2.0, 1.0, 5.0, 7.0, 9.0]), count)
"""


def run(program, tmp_path):
    env = {"LURKER_CACHE_DIR": str(tmp_path), "LURKER_NATIVE": "0"}
    return python("-c", program, env=env)


def test_indexing_arithmetic_and_control_flow_are_as_in_plain_numba(tmp_path):
    ours, theirs = run(OURS + PROGRAM, tmp_path), run(NUMBAS + PROGRAM, tmp_path)
    assert (ours.returncode, theirs.returncode) == (0, 0), ours.stderr + theirs.stderr
    assert ours.stdout.splitlines() == theirs.stdout.splitlines()
    assert 0 < ours.stdout.count("out of bounds") < 256


SHARING = """
from lurker._jit._build import _Queue
@helper
def first(x: float) -> float:
    return x * x * x * x * x * x * x * x * x * x * x * x
@helper
def second(x: float) -> float:
    return x + x + x + x + x + x + x + x
@inline
def merged(x: float) -> float:
    return first(x)
@kernel
def a(x: float) -> float:
    return merged(x)
@kernel
def b(x: float) -> float:
    return first(x)
@kernel
def c(x: float) -> float:
    return second(x)
@kernel
def careful(x: float) -> float:
    try:
        return first(x)
    except Exception:
        return 0.0
queue = _Queue([c, b, a])
one, other = queue.turns(), queue.turns()
print(*(next(each).__name__ for each in (one, other, one)), [*other])
a(1.0)
print([built.fndesc.inline for each in (merged, first) for built in each.overloads.values()])
careful(1.0)
"""


def test_kernels_follow_their_helpers_which_keep_their_own_options(tmp_path):
    done = run(OURS + SHARING, tmp_path)
    assert done.stdout.splitlines() == ["a c b []", "[True, False]"]
    assert "careful: compiled code cannot use try" in done.stderr
