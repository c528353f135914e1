"""What becomes of each intrinsic of LLVM 14 to 23 that belongs to no target.

A name has no `llvm.` and no type suffixes. One that ends in a dot stands for all that start so.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
# By the function of `passes/from_llvm/builtin_calls` that lowers them. The rows of
# `builtins/intrinsics.py` are tried first, and need no mention here.
LOWERED: Final = {
    "memory.classify_memory":
        "memcpy memcpy.inline memmove memset memset.inline experimental.memset.pattern "
        "lifetime.start lifetime.end ptrmask load.relative",
    "integer_intrinsics.classify_integer":
        "fshl fshr scmp ucmp bswap bitreverse sadd.sat uadd.sat ssub.sat usub.sat sshl.sat "
        "ushl.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow "
        "smul.with.overflow umul.with.overflow",
    "fixed_point.classify_fixed_point":
        "smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat",
    "bit_gathering.classify_bit_gathering": "clmul pext pdep",
    "float_intrinsics.classify_float":
        "minimum maximum minimumnum maximumnum lround llround lrint llrint powi ldexp fptosi.sat "
        "fptoui.sat frexp modf sincos sincospi is.fpclass convert.to.fp16 convert.from.fp16 "
        "canonicalize",
    "small_floats.classify_small_float": "convert.from.arbitrary.fp convert.to.arbitrary.fp",
    "constrained.classify_constrained": "experimental.constrained. fptrunc.round",
    "queries.classify_query":
        "is.constant objectsize readcyclecounter readsteadycounter get.rounding flt.rounds "
        "set.rounding get.fpenv get.fpmode allow.runtime.check allow.ubsan.check "
        "allow.sanitize.address allow.sanitize.hwaddress allow.sanitize.memory "
        "allow.sanitize.thread experimental.widenable.condition returnaddress frameaddress "
        "get.dynamic.area.offset",
    "reductions.classify_reduction":
        "vector.reduce. vector.partial.reduce.add vector.partial.reduce.fadd "
        "experimental.vector.partial.reduce.add",
    "lanes.classify_lanes":
        "stepvector vector.reverse vector.splice vector.splice.left vector.splice.right "
        "vector.extract vector.insert get.active.lane.mask loop.dependence.raw.mask "
        "loop.dependence.war.mask experimental.stepvector experimental.cttz.elts "
        "experimental.get.vector.length experimental.vector.reverse experimental.vector.splice "
        "experimental.vector.extract experimental.vector.insert experimental.vector.compress "
        "experimental.vector.extract.last.active experimental.vector.match "
        "experimental.vector.interleave2 experimental.vector.deinterleave2 "
        + " ".join([f"vector.interleave{n} vector.deinterleave{n}" for n in range(2, 9)]),
    "masked.classify_masked":
        "masked.load masked.store masked.gather masked.scatter masked.expandload "
        "masked.compressstore masked.sdiv masked.udiv masked.srem masked.urem "
        "experimental.vector.histogram.",
    "predicated.classify_predicated": "vp. experimental.vp.",
    "flat_matrices.classify_flat_matrix":
        "matrix.transpose matrix.multiply matrix.column.major.load matrix.column.major.store",
    "hints.classify_hint":
        "assume expect arithmetic.fence annotation ptr.annotation var.annotation "
        "expect.with.probability launder.invariant.group strip.invariant.group ssa.copy "
        "preserve.static.offset trap ubsantrap looptrap cond.loop debugtrap",
    # These are no part of LLVM's list: the readers' own, SYCL's, and those of SPIR-V's back end.
    "atomic_updates.classify_atomic_update": "spirula.atomicrmw.",
    "target_intrinsics.classify_bounded": "fpbuiltin.",
    "target_intrinsics.classify_spv": "spv.",
}

# They do nothing that a kernel can see. A result is only ever passed to another of them.
DROPPED: Final = {
    "hints for the optimizer":
        "donothing experimental.noalias.scope.decl fake.use invariant.start invariant.end "
        "prefetch sideeffect experimental.convergence. stacksave stackrestore clear_cache",
    "markers for tools":
        "dbg. codeview.annotation pseudoprobe pcmarker reloc.none instrprof. xray. "
        "experimental.stackmap",
    "the float environment never changes": "set.fpenv reset.fpenv set.fpmode reset.fpmode",
}

# By what they belong to, and the way out.
REFUSED: Final = {
    ("exceptions", "compile with -fno-exceptions, and without setjmp"):
        "eh. seh. localaddress localescape localrecover",
    ("coroutines", "write the states out as a loop with a switch"): "coro. swift.",
    ("scalable vectors", "use vectors of a fixed length"): "vscale",
    ("variadic functions", "give the function a fixed list of parameters"):
        "va_start va_end va_copy",
    ("thread-local variables", "make the variable a local of the kernel"):
        "threadlocal.address thread.pointer",
    ("a managed runtime", "compile without garbage collection and deoptimization"):
        "objc. gcread gcroot gcwrite experimental.gc. experimental.deoptimize experimental.guard "
        "experimental.patchpoint. memcpy.element.unordered.atomic "
        "memmove.element.unordered.atomic memset.element.unordered.atomic",
    ("sanitizers and hardening", "compile the device's code without them"):
        "asan. hwasan. ptrauth. protected.field.ptr alloc.token.id stackguard stackprotector "
        "type.test public.type.test type.checked.load type.checked.load.relative "
        "icall.branch.funnel",
    ("a processor's stack and registers", "remove it from the device's code"):
        "addressofreturnaddress sponentry stackaddress read_register read_volatile_register "
        "write_register write_volatile_register init.trampoline adjust.trampoline "
        "call.preallocated. callbr.landingpad",
    ("another target's code generator", "optimize the module for a SPIR target"):
        "set.loop.iterations start.loop.iterations test.set.loop.iterations "
        "test.start.loop.iterations loop.decrement loop.decrement.reg preserve.array.access.index "
        "preserve.struct.access.index preserve.union.access.index structured.",
}
# fmt: on
