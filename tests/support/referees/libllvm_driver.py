"""The child's side of `libllvm`: LLVM's C interface."""

import ctypes
import itertools
import os
from ctypes import byref, c_char_p, c_size_t, c_void_p

from referees.outcomes import Rejected

RETURN_STATUS = 2
# The targets' intrinsics follow the others, in the order of their names.
FIRST_TARGET = "aarch64."
library = ctypes.CDLL(os.environ["LIBLLVM"])


def pointer(name, *arguments):
    function = getattr(library, f"LLVM{name}")
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def intrinsics():
    found = (pointer("IntrinsicGetName", n, byref(c_size_t())) for n in itertools.count(1))
    names = (ctypes.string_at(name).decode().removeprefix("llvm.") for name in found)
    return list(itertools.takewhile(lambda name: not name.startswith(FIRST_TARGET), names))


def rewrite(data, passes):
    context, module, said = pointer("ContextCreate"), c_void_p(), c_char_p()
    source = pointer("CreateMemoryBufferWithMemoryRangeCopy", data, c_size_t(len(data)), b"input")
    if library.LLVMParseIRInContext(context, source, byref(module), byref(said)):
        raise Rejected(said.value.decode(errors="replace"))
    if library.LLVMVerifyModule(module, RETURN_STATUS, byref(said)):
        raise Rejected(said.value.decode(errors="replace"))
    if passes:
        options = pointer("CreatePassBuilderOptions")
        if error := pointer("RunPasses", module, passes.encode(), None, options):
            raise Rejected(ctypes.string_at(pointer("GetErrorMessage", error)).decode())
    text = ctypes.string_at(pointer("PrintModuleToString", module)).decode()
    written = pointer("WriteBitcodeToMemoryBuffer", module)
    bitcode = ctypes.string_at(
        pointer("GetBufferStart", written), pointer("GetBufferSize", written).value
    )
    library.LLVMContextDispose(context)
    return text, bitcode
