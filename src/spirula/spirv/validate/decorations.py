"""What each decoration may be put on, and how often."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Capability, Decoration, LinkageType, StorageClass
from spirula.grammar.operands import ENUMERANTS
from spirula.ir import opcodes
from spirula.ir.constants import is_constant
from spirula.ir.module import Function, linkage
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, RAW, is_variable
from spirula.ir.printer import enumerant_name
from spirula.ir.values import Inst, Type
from spirula.spirv.validate.listing import Listing, Statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
_TARGETS: Final[dict[str, tuple[int, ...]]] = {
    "a scalar specialization constant": (Decoration.SpecId,),
    "a struct": (
        Decoration.Block, Decoration.BufferBlock, Decoration.GLSLShared, Decoration.GLSLPacked,
        Decoration.CPacked,
    ),
    "an array or a pointer type": (Decoration.ArrayStride,),
    "a member": (Decoration.RowMajor, Decoration.ColMajor, Decoration.MatrixStride),
    "a variable": (
        Decoration.Invariant, Decoration.Constant, Decoration.Location, Decoration.Index,
        Decoration.Binding, Decoration.DescriptorSet, Decoration.InputAttachmentIndex,
        Decoration.BuiltIn,
    ),
    "a variable or a pointer parameter": (
        Decoration.NoPerspective, Decoration.Flat, Decoration.Patch, Decoration.Centroid,
        Decoration.Sample, Decoration.Restrict, Decoration.Aliased, Decoration.Volatile,
        Decoration.Coherent, Decoration.NonWritable, Decoration.NonReadable, Decoration.XfbBuffer,
        Decoration.XfbStride, Decoration.Component, Decoration.Stream,
    ),
    "an integer operation that can wrap": (Decoration.NoSignedWrap, Decoration.NoUnsignedWrap),
    "a value": (Decoration.RelaxedPrecision, Decoration.Uniform, Decoration.UniformId),
}
_NOT_FOR_MEMBERS: Final[tuple[int, ...]] = (
    Decoration.SpecId, Decoration.Block, Decoration.BufferBlock, Decoration.ArrayStride,
    Decoration.GLSLShared, Decoration.GLSLPacked, Decoration.CPacked, Decoration.Aliased,
    Decoration.Constant, Decoration.Uniform, Decoration.UniformId, Decoration.SaturatedConversion,
    Decoration.Index, Decoration.Binding, Decoration.DescriptorSet, Decoration.FuncParamAttr,
    Decoration.FPRoundingMode, Decoration.FPFastMathMode, Decoration.LinkageAttributes,
    Decoration.NoContraction, Decoration.InputAttachmentIndex, Decoration.Alignment,
    Decoration.MaxByteOffset, Decoration.NoSignedWrap, Decoration.NoUnsignedWrap,
)
_WRAPPING: Final[tuple[int, ...]] = (
    op.IAdd, op.ISub, op.IMul, op.ShiftLeftLogical, op.SNegate, op.ExtInst,
)
# fmt: on
_TARGET_OF: Final = {kind: target for target, kinds in _TARGETS.items() for kind in kinds}
# Each counts as the other when repeats are sought.
_RIVALS: Final[dict[int, int]] = {
    Decoration.BufferBlock: Decoration.Block,
    Decoration.ColMajor: Decoration.RowMajor,
    Decoration.Aliased: Decoration.Restrict,
}


def check_decorations(listing: Listing) -> None:
    seen: set[tuple[int, int, int]] = set()
    groups = {each.words[0] for each in listing.statements if each.op == op.DecorationGroup}
    for statement in listing.statements:
        opcode = statement.op
        if opcode in (op.Name, op.Decorate, op.DecorateId, op.DecorateString):
            id = statement.words[0]
            if listing.decoder.meaning(id) is None and id not in groups:
                if not listing.has_unknown_extension():
                    raise listing.invalid(
                        statement, f"{listing.decoder.spell(id)} is never defined"
                    )
            elif opcode != op.Name and id not in groups:
                _check(listing, statement, -1, statement.words[1], seen)
        elif opcode == op.MemberDecorate:
            _check(listing, statement, statement.words[1], statement.words[2], seen)
    _check_linkage(listing)


def _check(
    listing: Listing, statement: Statement, member: int, kind: int, seen: set[tuple[int, int, int]]
) -> None:
    row = ENUMERANTS["Decoration"].get(kind)
    if row is None:
        return
    id = statement.words[0]
    target = listing.decoder.meaning(id)
    fault = ""
    key = (id, member, _RIVALS.get(kind, kind))
    if key in seen and kind < FIRST_VENDOR_OPCODE and kind != Decoration.FuncParamAttr:
        fault = "repeats or contradicts an earlier decoration"
    elif member >= 0:
        fault = _member_fault(target, kind)
    elif statement.op == op.DecorateId and not row[1].startswith("Id"):
        fault = "takes no id, so it needs OpDecorate"
    elif kind in _TARGET_OF and not _is(listing, target, _TARGET_OF[kind], statement):
        fault = f"belongs on {_TARGET_OF[kind]}"
    if fault:
        raise listing.invalid(statement, f"{enumerant_name('Decoration', kind)} {fault}")
    seen.add(key)


def _member_fault(struct: object, kind: int) -> str:
    if kind in _NOT_FOR_MEMBERS:
        return "cannot be put on a member"
    if kind == Decoration.BuiltIn and isinstance(struct, Type):
        last = len(struct.members) - 1
        for index in range(last + 1) if last < 64 else [0, last]:
            if struct.member_decoration(index, kind) is None:
                return "must be on all members of a struct, or on none"
    return ""


def _is(listing: Listing, target: object, what: str, statement: Statement) -> bool:
    if isinstance(target, Type):
        if target.op >= FIRST_VENDOR_OPCODE or what == "a struct":
            return target.op == op.TypeStruct or target.op >= FIRST_VENDOR_OPCODE
        is_strided = target.is_pointer or target.op in (op.TypeArray, op.TypeRuntimeArray)
        return is_strided and what == "an array or a pointer type"
    if not isinstance(target, Inst):
        return what == "a value"
    if target.op >= RAW or what == "a value":
        return True
    if what == "a scalar specialization constant":
        return opcodes.is_spec_scalar(target.op)
    if what == "an integer operation that can wrap":
        return target.op in _WRAPPING or opcodes.is_extended(target.op)
    if what == "a variable or a pointer parameter" and target.op == op.FunctionParameter:
        return target.type.is_pointer
    if statement.words[1:] == [Decoration.BuiltIn, BuiltIn.WorkgroupSize] and listing.has(
        Capability.Shader
    ):
        return is_constant(target)
    return what.startswith("a variable") and is_variable(target.op)


def _check_linkage(listing: Listing) -> None:
    module = listing.module
    entries = {entry.function for entry in module.entry_points}
    for symbol in [*module.functions, *module.globals]:
        kind = linkage(symbol)
        is_imported = kind == LinkageType.Import
        if isinstance(symbol, Function):
            if symbol.is_declaration != is_imported:
                message = "a function has Import linkage if it has no body, and only then"
                raise listing.invalid_at(symbol, message)
            if kind is not None and symbol in entries:
                raise listing.invalid_at(symbol, "an entry point cannot have linkage")
        elif symbol.op == op.Variable and symbol.args and is_imported:
            raise listing.invalid_at(symbol, "an imported variable cannot have an initializer")
        elif symbol.op == op.Variable and symbol.type.space == StorageClass.Generic:
            raise listing.invalid_at(symbol, "a variable cannot be in Generic storage")
