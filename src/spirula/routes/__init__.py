"""Each route from an input to a target, as a plain list of passes."""

# Compiled code makes a package that it names without a search of the disk, which it does make for
# one that is only the parent of a module. These searches would take a tenth of a small translation.
import spirula.analysis
import spirula.analysis.uniformity
import spirula.builtins
import spirula.grammar.table
import spirula.input
import spirula.ir
import spirula.llvm
import spirula.llvm.read
import spirula.llvm.read.bitcode
import spirula.llvm.write
import spirula.llvm.write.bitcode
import spirula.llvm.write.export
import spirula.passes
import spirula.passes.barriers
import spirula.passes.common
import spirula.passes.floats
import spirula.passes.from_llvm
import spirula.passes.from_llvm.builtin_calls
import spirula.passes.images
import spirula.passes.math
import spirula.passes.numbers
import spirula.passes.simplify
import spirula.passes.structurize
import spirula.passes.to_compute
import spirula.passes.to_compute.interface
import spirula.passes.to_compute.memory
import spirula.passes.to_llvm
import spirula.passes.to_llvm.builtin_calls
import spirula.passes.to_opencl
import spirula.passes.to_opencl.loop_hints
import spirula.passes.to_opencl.pointees
import spirula.passes.to_wgsl
import spirula.passes.to_wgsl.pointers
import spirula.proof
import spirula.reflection
import spirula.spirv
import spirula.spirv.read
import spirula.spirv.write
import spirula.verify
import spirula.wgsl  # noqa: F401
