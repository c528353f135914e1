"""Writing the names and decorations of all that the encoder has written."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.opcodes import is_variable
from spirula.ir.values import NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, Annotation, Inst, Type, pack_string
from spirula.spirv.binary import Words
from spirula.spirv.write.encoder import Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# NotNaN, NotInf, NSZ, AllowRecip and Fast. The other bits need an extension.
_CORE_FAST_MATH: Final = 0x1F
_NO_WRAP_EXTENSION: Final = "SPV_KHR_no_integer_wrap_decoration"


class AnnotationWriter:
    def __init__(self, encoder: Encoder) -> None:
        self.names = Words()
        self.decorations = Words()
        self._encoder = encoder
        self._needs = encoder.needs

    def _name(self, id: i64, name: str) -> None:
        self.names.begin(op.Name)
        self.names.add(id)
        self._end_with_string(name)

    def _end_with_string(self, text: str) -> None:
        # A name ends at a NUL, and what followed it would be taken for more operands.
        self.names.add_all(pack_string(text.replace("\0", "\\00")))
        self._encoder.end(self.names)

    def write_from(self, first_id: i64) -> None:
        """Name and decorate all that has this id or a higher one."""
        for thing in self._encoder.annotated:  # This grows if a decoration brings a constant.
            if thing.id < first_id:
                continue
            if isinstance(thing, Inst):
                self._write_value(thing)
            elif isinstance(thing, Type):
                self._write_type(thing)
            else:
                self._name(thing.id, thing.name)

    def _write_value(self, value: Inst) -> None:
        self._needs.at = value
        if value.name:
            self._name(value.id, value.name)
        if value.decorations is not None:
            for decoration in value.decorations:
                self._decorate(value.id, -1, decoration)
            if _is_read_only_private(value):
                self._needs.newer("NonWritable on a private variable", 0x10400)

    def _write_type(self, type: Type) -> None:
        self._needs.at = None
        if type.name:
            self._name(type.id, type.name)
        for index in sorted(type.member_names):
            self.names.begin(op.MemberName)
            self.names.add(type.id)
            self.names.add(index)
            self._end_with_string(type.member_names[index])
        for decoration in type.decorations or []:
            self._decorate(type.id, -1, decoration)
        for index in sorted(type.member_decorations):
            for decoration in type.member_decorations[index]:
                self._decorate(type.id, index, decoration)

    def _decorate(self, id: i64, member: i64, decoration: Annotation) -> None:
        opcode = op.Decorate if member < 0 else op.MemberDecorate
        if decoration.args:
            opcode = op.DecorateId if member < 0 else op.MemberDecorateIdEXT
        elif _is_google_string(decoration.kind):
            opcode = op.DecorateString if member < 0 else op.MemberDecorateString
        self._encoder.shape(opcode)
        out = self.decorations
        out.begin(opcode)
        out.add(id)
        if member >= 0:
            out.add(member)
        literals = (decoration.kind, *decoration.literals)
        self._encoder.operands(out, ["Decoration"], list(decoration.args), literals)
        self._encoder.end(out)

    def write_flags(self) -> None:
        """Add the promises that the module can state with the version that was chosen for it."""
        needs = self._needs
        has_fast_math = needs.module.is_kernel
        has_no_wrap = needs.allows(_NO_WRAP_EXTENSION)
        for inst in self._encoder.annotated:
            if not isinstance(inst, Inst) or not inst.flags:
                continue
            fast_math = inst.flags & _CORE_FAST_MATH
            if fast_math and has_fast_math and _takes_fast_math(inst, needs.version):
                self._promise(inst, Decoration.FPFastMathMode, fast_math)
            if has_no_wrap and inst.op in (op.IAdd, op.ISub, op.IMul, op.ShiftLeftLogical):
                if inst.flags & NO_SIGNED_WRAP:
                    self._promise(inst, Decoration.NoSignedWrap, 0)
                if inst.flags & NO_UNSIGNED_WRAP:
                    self._promise(inst, Decoration.NoUnsignedWrap, 0)

    def _promise(self, inst: Inst, kind: i64, mask: i64) -> None:
        if inst.decoration(kind) is not None:
            return
        out = self.decorations
        out.begin(op.Decorate)
        out.add(inst.id)
        out.add(kind)
        if mask:
            out.add(mask)
        elif self._needs.version < 0x10400:
            self._needs.use_extension(_NO_WRAP_EXTENSION)
        out.end()


def _is_google_string(kind: i64) -> bool:
    """Intel's string decorations go with a plain OpDecorate, which needs no extension."""
    return kind in (Decoration.UserSemantic, Decoration.UserTypeGOOGLE)


def _is_read_only_private(inst: Inst) -> bool:
    is_private = inst.type.space in (StorageClass.Function, StorageClass.Private)
    return (
        is_variable(inst.op) and is_private and inst.decoration(Decoration.NonWritable) is not None
    )


def _takes_fast_math(inst: Inst, version: i64) -> bool:
    opcode = inst.op
    if opcode in (op.FAdd, op.FSub, op.FMul, op.FDiv, op.FRem, op.FMod):
        return True
    if version < 0x10600:
        return False
    if opcodes.is_opencl_std(opcode):
        return inst.type.scalar.op == op.TypeFloat
    is_comparison = opcodes.is_float_compare(opcode)
    return is_comparison or opcode in (op.FNegate, op.Ordered, op.Unordered)
