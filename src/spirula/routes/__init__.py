"""Each route from an input to a target, as a plain list of passes."""

# Compiled code makes a package that it names without a search of the disk, which it does make for
# one that is only the parent of a module. These searches would take a tenth of a small translation.
import spirula.analysis
import spirula.builtins
import spirula.grammar.table
import spirula.input
import spirula.ir
import spirula.llvm
import spirula.passes
import spirula.passes.common
import spirula.passes.from_llvm
import spirula.proof
import spirula.spirv
import spirula.verify  # noqa: F401
