"""Run the Kernel SPIR-V of generated graphs: on PoCL, or on lli where PoCL crashes.

PoCL 7.1 crashes on a few graphs in which a switch leads only to `unreachable` (seed 464 is one),
whichever translator wrote them.
"""

import re

from generators import graphs
from referees import opencl, tools
from referees.outcomes import Crashed


def run(module, programs):
    """Return the words that the programs make of their inputs."""
    try:
        return opencl.run_words(module, graphs.inputs(programs), group=graphs.LANES)
    except Crashed:
        return run_on_lli(module, programs)


def run_on_lli(module, programs):
    """llvm-spirv takes the module back to LLVM IR."""
    return run_llvm(tools.llvm_dis(tools.llvm_spirv(module, ["-r"]), 19), programs)


def run_llvm(text, programs):
    """A `main` calls each program on each word."""
    text = re.sub(r"^target .*|spir_func |spir_kernel ", "", text, flags=re.M)
    text = re.sub(r"^declare (i64 @_Z\w+\(i32\)).*", r"define \1 { ret i64 0 }", text, flags=re.M)
    lines = [text, '@format = constant [4 x i8] c"%u\\0A\\00"', "declare i32 @printf(ptr, ...)"]
    lines.append("define i32 @main() {")
    for at, word in enumerate(graphs.inputs(programs)):
        lines.append(f"%word{at} = call i32 @{programs[at // graphs.LANES].name}(i32 {word})")
        lines.append(f"call i32 (ptr, ...) @printf(ptr @format, i32 %word{at})")
    printed = tools.run(
        [tools.program("llvm22", "lli"), "-O0", "-"], "\n".join([*lines, "ret i32 0 }"])
    )
    return [int(word) for word in printed.split()]
