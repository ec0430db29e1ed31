"""The private parts of Numba that Lurker leans on."""

import pytest
from support import python

HELPERS = """
from lurker._jit import inline
STEP = {step}
@inline
def bump(x: float) -> float:
    return x {sign} STEP
"""
KERNELS = """
from typing import NamedTuple
from lurker._jit import Floats, I32, Record, Table, allocating, kernel
import numpy as np
from helpers import bump
class Row(Record):
    x: float
    n: I32
class Pack(NamedTuple):
    rows: Table[Row]
    extra: Floats
@kernel
def total(pack: Pack, index: int) -> float:
    return bump(pack.rows[index].x) + pack.extra[pack.rows[index].n]
@allocating
def ones(count: int) -> Floats:
    return np.ones(count)
"""
START = """
import numpy as np
from lurker._jit import prepare, table
from kernels import *
prepare(total, ones)
pack = Pack(table(Row, 2), ones(1))
"""


@pytest.fixture
def run(tmp_path):
    def run(code="print(total(pack, 0))", step=1.0, sign="+", cache="cache"):
        (tmp_path / "helpers.py").write_text(HELPERS.format(step=step, sign=sign))
        (tmp_path / "kernels.py").write_text(KERNELS)
        env = {"LURKER_CACHE_DIR": str(tmp_path / cache), "LURKER_NATIVE": "0"}
        return python("-B", "-c", START + code, cwd=tmp_path, env=env)

    return run


def test_cache_is_reused_until_a_helper_in_another_module_changes(run):
    first, again = run(), run()
    assert (first.stdout, again.stdout) == ("2.0\n", "2.0\n")
    assert "compiling" in first.stderr
    assert again.stderr == ""
    assert run(step=5.0).stdout == "6.0\n"
    assert run(sign="-").stdout == "0.0\n"


def test_bad_index_and_wrong_dtype_raise(run):
    assert "IndexError" in run("total(pack, 2)").stderr
    assert "TypeError" in run("total(Pack(pack.rows, np.ones(1, 'f4')), 0)").stderr


def test_damaged_or_unwritable_cache_only_costs_a_compile(run, tmp_path):
    run()
    files = list((tmp_path / "cache" / "kernels").iterdir())
    assert len(files) == 2
    for file in files:
        file.write_bytes(file.read_bytes()[:-40])
    assert run().stdout == "2.0\n"
    assert run(cache="kernels.py/not a folder").stdout == "2.0\n"
