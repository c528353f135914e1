"""Texel buffers, and images with atomics, become storage buffers, since WGSL has neither."""

from __future__ import annotations

from spirula.builtins.webgpu import FORMATS
from spirula.grammar import op
from spirula.grammar.enums import Decoration, Dim, ImageFormat, ImageOperands, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.images import (
    ARRAYED,
    DIM,
    FORMAT,
    count_axes,
    image_in,
    image_operands,
    is_handle,
    is_image_operation,
)
from spirula.ir.module import Module
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import quoted_name, replace_globals
from spirula.passes.common.formulas import Formulas
from spirula.passes.common.resources import Resource
from spirula.passes.images.buffers import TexelBuffer, order_texels_as_buffers
from spirula.passes.images.formats import TexelFormat, channel_suffix, convert_texel
from spirula.passes.to_wgsl.textures import image_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SHARED_TEXEL: Final = (
    ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible | ImageOperands.VolatileTexel
)


def lower_texel_buffers(module: Module, resources: dict[Inst, Resource]) -> None:
    """Arrays of descriptors must be split already, and no function take an image."""
    # The operations on each image.
    uses: dict[Inst, set[int]] = {}
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.ImageTexelPointer or is_image_operation(inst):
                uses.setdefault(image_root(inst.args[0]), set()).add(inst.op)
    images = {
        variable: uses.get(variable, set())
        for variable, resource in resources.items()
        if op.ImageTexelPointer in uses.get(variable, ()) or resource.type.endswith("texel-buffer")
    }
    if images:
        order_texels_as_buffers(module)
        _Lowering(module, resources, images).run()


class _Lowering(Builder):
    def __init__(
        self, module: Module, resources: dict[Inst, Resource], images: dict[Inst, set[int]]
    ) -> None:
        super().__init__(module)
        self._callees = Formulas(module)
        self._buffers: dict[Inst, TexelBuffer] = {}
        for image, uses in images.items():
            resource = resources.pop(image)
            buffer = self._buffers[image] = self._declare(image, resource, uses)
            resources[buffer.variable] = resource
            resource.details["texels"] = buffer.describe()

    def run(self) -> None:
        for function in list(self.module.functions):
            for block in function.blocks:
                self.out = []
                for inst in block.body:
                    self._rewrite(inst)
                block.body = self.out
            function.follow_forwards()
        replace_globals(self.module, {old: [new.variable] for old, new in self._buffers.items()})

    def _declare(self, image: Inst, resource: Resource, uses: set[int]) -> TexelBuffer:
        format = TexelFormat(self._format(image, resource, op.ImageTexelPointer in uses))
        # WebGPU binds whole words, so a buffer's length does not count smaller texels.
        is_uncounted = format.size < 4 and op.ImageQuerySize in uses
        has_header = is_uncounted or not resource.type.endswith("texel-buffer")
        buffer = TexelBuffer(self._callees, image.name, format, has_header, image)
        for decoration in (Decoration.Coherent, Decoration.Volatile):
            if image.decoration(decoration) is not None:
                buffer.variable.decorate(decoration)
        return buffer

    def _format(self, image: Inst, resource: Resource, has_atomics: bool) -> str:
        module, type = self.module, image_in(image.type.element)
        stated = resource.format or type.literals[FORMAT]
        name = FORMATS[stated][0] if stated in FORMATS else ""
        if has_atomics:
            word = f"r32{channel_suffix(type.element)}"
            if stated != ImageFormat.Unknown and name != word:
                message = f"atomics need {quoted_name(image)} to have the format {word}"
                raise module.unsupported(image, message, "give it that format")
            return word
        if not name:
            name = f"rgba32{channel_suffix(type.element)}"
            message = f"the texel buffer '{resource.key}' has no format: it must hold {name}"
            module.warn_once(image, message, f"choose it with --image-format {resource.key}=FORMAT")
        return name

    def _rewrite(self, inst: Inst) -> None:
        first = inst.args[0] if inst.args else inst
        if opcodes.is_atomic(inst.op) and first.op == op.ImageTexelPointer:
            image = image_root(first.args[0])
            if image in self._buffers:
                self.replacing(inst)
                buffer = self._buffers[image]
                at = self._position(image_in(image.type.element), first.args[1], buffer)
                inst.forward = buffer.update(self, at, inst)
                return
        elif is_image_operation(inst) and image_root(first) in self._buffers:
            self.replacing(inst)
            inst.forward = self._lower(inst, self._buffers[image_root(first)])
            return
        elif inst.op == op.ImageTexelPointer or is_handle(inst.type):
            if image_root(first) in self._buffers:
                return
        elif any(arg.type.space == StorageClass.Image for arg in inst.args):
            message = "WGSL cannot pass on a pointer to a texel"
            raise self.module.unsupported(inst, message, "do the atomic where the pointer is made")
        self.out.append(inst)

    def _lower(self, inst: Inst, buffer: TexelBuffer) -> Inst:
        image = image_in(inst.args[0].type)
        if inst.op == op.ImageQuerySize:
            return convert_texel(self, self._size(inst, image, buffer), inst.type)
        operands = image_operands(inst)
        is_access = inst.op in (op.ImageFetch, op.ImageRead, op.ImageWrite)
        if not is_access or any(not bit & _SHARED_TEXEL for bit in operands):
            message = (
                f"a buffer stands for {quoted_name(buffer.variable)}, and cannot serve this "
                f"Op{opcode_name(inst.op)}"
            )
            raise self.module.unsupported(inst, message, "address texels by coordinates alone")
        is_shared = len(inst.literals) > 0 and inst.literals[0] & _SHARED_TEXEL != 0
        if is_shared and buffer.variable.decoration(Decoration.Coherent) is None:
            buffer.variable.decorate(Decoration.Coherent)
        at = self._position(image, inst.args[1], buffer)
        if inst.op == op.ImageWrite:
            return buffer.write(self, at, convert_texel(self, inst.args[2], buffer.texel))
        return convert_texel(self, buffer.read(self, at), inst.type)

    def _position(self, image: Type, given: Inst, buffer: TexelBuffer) -> list[Inst]:
        """A layer, or a cube's face, is z."""
        count = min(count_axes(image) + image.literals[ARRAYED], 3)
        lanes = [given if given.type.lanes == 1 else self.extract(given, n) for n in range(count)]
        at = [self.resize(lane, self.types.u32) for lane in lanes]
        if not buffer.has_header:
            return at
        if image.literals[DIM] == Dim.Dim1D:
            at.insert(1, self.u32(0))
        return at + [self.u32(0)] * (3 - len(at))

    def _size(self, query: Inst, image: Type, buffer: TexelBuffer) -> Inst:
        sizes = buffer.sizes(self, query)
        if image.literals[DIM] == Dim.Dim1D:
            del sizes[1]
        elif image.literals[DIM] == Dim.Cube and image.literals[ARRAYED]:
            sizes[2] = self.binary_by(op.UDiv, sizes[2], 6)
        lanes = query.type.lanes
        if lanes == 1:
            return sizes[0]
        return self.construct(self.types.vector(self.types.u32, lanes), sizes[:lanes])
