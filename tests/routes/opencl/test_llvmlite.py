"""IR as llvmlite's builder prints it: typed pointers, quoted names and no data layout."""

import numpy as np
import pytest
from llvmlite import ir

import spirula
from referees import opencl, tools
from referees.launch import Buffer, Launch, Value, compare

BYTE, WORD, LONG, FLOAT = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType()
SAMPLE = np.dtype([("weight", "u1"), ("value", "f4")], align=True)


def weighted_norms():
    """Each work item leaves the root of the weighted sum of squares of its row of samples."""
    module = ir.Module("a jit's module", ir.Context())
    module.triple = "spir64-unknown-unknown"
    sample = module.context.get_identified_type("sample: weight, value")
    sample.set_body(BYTE, FLOAT)
    global_id = ir.Function(module, ir.FunctionType(LONG, [WORD]), "_Z13get_global_idj")
    global_id.calling_convention = "spir_func"
    signature = ir.FunctionType(ir.VoidType(), [sample.as_pointer(1), BYTE.as_pointer(1), LONG])
    kernel = ir.Function(module, signature, "weighted_norms")
    kernel.calling_convention = "spir_kernel"
    samples, output, width = kernel.args
    entry, loop, done = (kernel.append_basic_block(name) for name in ("entry", "for x", "größe"))

    code = ir.IRBuilder(entry)
    total = code.alloca(FLOAT, name="running total")
    code.store(FLOAT(0), total)
    row = code.call(global_id, [WORD(0)])
    code.branch(loop)

    code.position_at_end(loop)
    column = code.phi(LONG, "0")
    index = code.add(code.mul(row, width), column)
    weight, value = (code.load(code.gep(samples, [index, WORD(field)])) for field in (0, 1))
    term = code.fmul(code.uitofp(weight, FLOAT), code.fmul(value, value), flags=["fast"])
    code.store(code.fadd(code.load(total), term), total)
    following = code.add(column, LONG(1))
    column.add_incoming(LONG(0), entry)
    column.add_incoming(following, loop)
    code.cbranch(code.icmp_signed("<", following, width), loop, done)

    code.position_at_end(done)
    root = code.call(module.declare_intrinsic("llvm.sqrt", [FLOAT]), [code.load(total)])
    code.store(root, code.gep(code.bitcast(output, FLOAT.as_pointer(1)), [row]))
    code.ret_void()
    return str(module)


def test_it_translates():
    text = weighted_norms()
    assert '%"running total"' in text
    assert "float addrspace(1)*" in text
    assert 'datalayout = ""' in text
    module = spirula.translate(text, to="opencl", check=True).data
    tools.spirv_val_opencl(module)
    assert '"for x"' in tools.spirv_dis(module)


@pytest.mark.executes
def test_it_runs():
    samples = np.zeros((8, 5), SAMPLE)
    samples["weight"] = np.arange(40).reshape(8, 5) * 6
    samples["value"] = np.linspace(-2, 3, 40).reshape(8, 5)
    arguments = [Buffer(samples), Buffer(np.zeros(8, "f4")), Value(np.int64(5))]
    module = spirula.translate(weighted_norms(), to="opencl", check=True).data
    answer = opencl.run(module, Launch("weighted_norms", (8,), (4,), arguments))
    norms = np.sqrt((samples["weight"] * samples["value"] ** 2).sum(axis=1))
    compare(answer, [samples, norms, None], 1e-5)
