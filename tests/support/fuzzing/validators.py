"""The worker that holds SPIRV-Tools and LLVM as libraries, which spares a process for each module.

These are the validators that `spirv-val` and `opt -passes=verify` run. Each function returns the
complaint about each of its modules, or None.
"""

import ctypes
import functools
import re
import resource
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p

from referees import install

# Values of `spv_target_env`: the universal ones by minor version, and Vulkan 1.3.
UNIVERSAL = (0, 2, 10, 17, 20, 22, 24)
VULKAN = 25
KEEP_NUMERIC_IDS = 2
RETURN_STATUS = 2
MEMORY = 2 << 30


class Diagnostic(ctypes.Structure):
    _fields_ = (("position", c_size_t * 3), ("error", c_char_p))


class Binary(ctypes.Structure):
    _fields_ = (("code", c_void_p), ("words", c_size_t))


def start():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@functools.cache
def _tools():
    library = ctypes.CDLL(install.prefix("vulkan") / "lib" / "libSPIRV-Tools-shared.so")
    library.spvContextCreate.restype = c_void_p
    return library


@functools.cache
def _context(environment):
    return c_void_p(_tools().spvContextCreate(environment))


def _said(status, diagnostic):
    if status == 0:
        return None
    said = diagnostic.contents.error.decode(errors="replace") if diagnostic else f"status {status}"
    _tools().spvDiagnosticDestroy(diagnostic)
    return said


def _validate(module, for_vulkan=True):
    """A Kernel module is held to the rules of its version, and a shader to Vulkan's too."""
    if len(module) < 20 or len(module) % 4:
        return "not a header and whole words"
    is_kernel = re.search(rb"(?s)\x0e\0\x03\0.\0\0\0\x02\0\0\0", module)
    context = _context(UNIVERSAL[min(module[5], 6)] if is_kernel or not for_vulkan else VULKAN)
    diagnostic = POINTER(Diagnostic)()
    words = c_size_t(len(module) // 4)
    return _said(_tools().spvValidateBinary(context, module, words, byref(diagnostic)), diagnostic)


def _assemble_and_validate(text):
    stated = re.search(rb"; Version: 1\.([0-6])\n", text)
    context = _context(UNIVERSAL[int(stated[1]) if stated else 6])
    binary, diagnostic = POINTER(Binary)(), POINTER(Diagnostic)()
    status = _tools().spvTextToBinaryWithOptions(
        context, text, c_size_t(len(text)), KEEP_NUMERIC_IDS, byref(binary), byref(diagnostic)
    )
    if status:
        return _said(status, diagnostic)
    module = ctypes.string_at(binary.contents.code, 4 * binary.contents.words)
    _tools().spvBinaryDestroy(binary)
    return _validate(module)


@functools.cache
def _llvm():
    library = ctypes.CDLL(install.prefix("llvm22") / "lib" / "libLLVM-22.so")
    library.LLVMContextCreate.restype = c_void_p
    library.LLVMCreateMemoryBufferWithMemoryRangeCopy.restype = c_void_p
    return library


def _verify(data):
    llvm = _llvm()
    context, module, said = c_void_p(llvm.LLVMContextCreate()), c_void_p(), c_char_p()
    buffer = llvm.LLVMCreateMemoryBufferWithMemoryRangeCopy(data, c_size_t(len(data)), b"module")
    is_broken = llvm.LLVMParseIRInContext(
        context, c_void_p(buffer), byref(module), byref(said)
    ) or llvm.LLVMVerifyModule(module, c_int(RETURN_STATUS), byref(said))
    llvm.LLVMContextDispose(context)
    return (said.value or b"?").decode(errors="replace") if is_broken else None


def complaints(form, modules):
    validate = {
        "spv": _validate,
        "universal spv": functools.partial(_validate, for_vulkan=False),
        "spvasm": _assemble_and_validate,
        "llvm": _verify,
    }[form]
    return [validate(module) for module in modules]
