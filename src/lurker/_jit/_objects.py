"""From the LLVM code that Numba made of a kernel to an object file for any system."""

from __future__ import annotations

import functools
import hashlib
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from lurker._errors import LurkerError
from lurker._jit._cache import content, keep, recall
from lurker._jit._decorators import Compiled
from lurker._jit._linker import C_FUNCTIONS
from lurker._jit._signatures import (
    ARRAY,
    SIGNED,
    TUPLE,
    Step,
    kernel_name,
    signature_of,
    symbol_of,
)
from lurker._jit._systems import System
from lurker._storage import cache_folder

_WORD = ir.IntType(64)
_ARRAY_OBJECT = 1  # The place of the Python object, in Numba's struct for an array.
# The bridge keeps the arguments on the stack, of which a thread may have only 512 KB.
_MOST_SLOTS = 8192


def object_of(kernel: Compiled, stored: bytes, system: System) -> bytes:
    """An object file that exports one kernel, given the cache's file for a generic processor."""
    key = hashlib.sha256(stored + repr(system).encode() + _own_source()).hexdigest()
    file = cache_folder() / "objects" / f"{key[:32]}.o"
    if data := recall(file):
        return content(data)
    machine = _machine(system)
    module = _module(kernel, stored, system, machine)
    _check_needs(kernel_name(kernel.py_func), module, system)
    made: bytes = machine.emit_object(module)
    keep(file, made)
    return made


@functools.cache
def _own_source() -> bytes:
    here = Path(__file__)
    return here.read_bytes() + here.with_name("_signatures.py").read_bytes()


@functools.cache
def _machine(system: System) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(system.llvm)
    return target.create_target_machine(cpu="generic", opt=3, reloc="pic", codemodel="small")


def _module(kernel: Compiled, stored: bytes, system: System, machine: Any) -> Any:
    """The kernel behind its entry, without Numba's wrapper for Python.

    All the systems lay out numbers, pointers and structs alike, so relabelling is enough.
    """
    (_, _, (_, bitcode)), description, *_ = pickle.loads(content(stored))
    symbol = symbol_of(kernel_name(kernel.py_func))
    module = llvm.parse_assembly(str(_entry(kernel, symbol, description.mangled_name)))
    body = llvm.parse_bitcode(bitcode)
    for part in (module, body):
        part.triple, part.data_layout = system.llvm, str(machine.target_data)
    module.link_in(body)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    if system.suffix == ".dll":
        module.get_function(symbol).storage_class = "dllexport"
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    module.verify()
    return module


def _check_needs(name: str, module: Any, system: System) -> None:
    """Refuse a kernel that calls into Numba or Python, which will not be there."""
    # LLVM's own functions are fine, but for those of one processor family on another.
    foreign = "llvm.aarch64." if system.llvm.startswith("x86") else "llvm.x86."
    needs = sorted(
        value.name
        for value in (*module.functions, *module.global_variables)
        if value.is_declaration and value.name not in C_FUNCTIONS
        if value.name.startswith(foreign) or not value.name.startswith("llvm.")
    )
    if needs:
        raise LurkerError(
            f"{name} cannot go into the native library, since it needs {', '.join(needs)}. "
            "A kernel may not allocate or print, and may use only the mathematics of the C library."
        )


def _entry(kernel: Compiled, symbol: str, body: str) -> Any:
    """The function that ``bridge.c`` calls, with a word for each argument and for each result."""
    signature, declared = signature_of(kernel.py_func), kernel.declared()
    shape = kernel.targetctx.call_conv.get_function_type(declared.return_type, declared.args)
    result_type, raised_type, *argument_types = shape.args
    slots = sum(step.slots for step in signature.takes)
    if slots != len(argument_types) or slots > _MOST_SLOTS:
        raise LurkerError(
            f"{kernel_name(kernel.py_func)} takes {len(argument_types)} words of arguments. "
            f"The bridge would pass {slots}, and its limit is {_MOST_SLOTS}."
        )
    module, words = ir.Module(), _WORD.as_pointer()
    entry = ir.Function(
        module, ir.FunctionType(shape.return_type, [words, words, raised_type]), symbol
    )
    given, results, raised = entry.args
    builder = ir.IRBuilder(entry.append_basic_block())
    result = builder.alloca(result_type.pointee)
    builder.store(result_type.pointee(None), result)
    arguments = [
        _from_word(builder, builder.load(builder.gep(given, [_WORD(slot)])), kind)
        for slot, kind in enumerate(argument_types)
    ]
    status = builder.call(ir.Function(module, shape, body), [result, raised, *arguments])
    for slot, word in enumerate(_words(builder, builder.load(result), iter(signature.gives))):
        builder.store(word, builder.gep(results, [_WORD(slot)]))
    builder.ret(status)
    return module


def _from_word(builder: Any, word: Any, kind: Any) -> Any:
    if isinstance(kind, ir.PointerType):
        return builder.inttoptr(word, kind)
    if isinstance(kind, ir.IntType):
        return builder.trunc(word, kind)
    return builder.fptrunc(builder.bitcast(word, ir.DoubleType()), kind)


def _words(builder: Any, value: Any, steps: Iterator[Step]) -> Iterator[Any]:
    step = next(steps)
    if step.letter == TUPLE:
        for item in range(step.size):
            yield from _words(builder, builder.extract_value(value, item), steps)
    elif step.letter == ARRAY:
        yield builder.ptrtoint(builder.extract_value(value, _ARRAY_OBJECT), _WORD)
    elif isinstance(value.type, ir.PointerType):
        yield builder.ptrtoint(value, _WORD)
    elif isinstance(value.type, ir.IntType):
        yield (builder.sext if step.letter == SIGNED else builder.zext)(value, _WORD)
    else:
        yield builder.bitcast(builder.fpext(value, ir.DoubleType()), _WORD)
