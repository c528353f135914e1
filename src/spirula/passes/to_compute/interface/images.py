"""Image and sampler arguments become variables, whose types follow from what the kernel does."""

from __future__ import annotations

from spirula.builtins.webgpu import FORMATS
from spirula.grammar import op
from spirula.grammar.enums import (
    AccessQualifier,
    Decoration,
    Dim,
    ImageFormat,
    ImageOperands,
    StorageClass,
)
from spirula.ir.builder import Builder
from spirula.ir.images import (
    ACCESS,
    ARRAYED,
    AS_STORAGE,
    DEPTH,
    DIM,
    FORMAT,
    MULTISAMPLED,
    WITH_SAMPLER,
    count_axes,
    is_handle,
    is_image_operation,
)
from spirula.ir.module import Function
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import Helper, new_variable, retype
from spirula.passes.common.formulas import Formulas
from spirula.passes.common.resources import view_dimension
from spirula.passes.images.buffers import TexelBuffer, order_texels_as_buffers
from spirula.passes.images.formats import TexelFormat, channel_type, convert_texel
from spirula.passes.to_compute.interface.image_formats import FormatFacts
from spirula.passes.to_compute.interface.kernels import IMAGE, SAMPLER, Argument, Interface, Kernel
from spirula.passes.to_compute.interface.sampling import LINEAR, NEAREST, Sampling, may_have_border
from spirula.passes.to_compute.interface.textures import Texture, texture_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ACCESSES: Final = (op.ImageSampleExplicitLod, op.ImageRead, op.ImageWrite)
_SIZE_QUERIES: Final = (op.ImageQuerySize, op.ImageQuerySizeLod)
_CHANNEL_QUERIES: Final = (op.ImageQueryFormat, op.ImageQueryOrder)
_SHAPES: Final = (Dim.Dim1D, Dim.Dim2D, Dim.Dim3D, Dim.Buffer)
_WIDEST: Final = ("rgba32float", "rgba32uint", "rgba32sint")


def lower_images(interface: Interface) -> None:
    unmatched = set(interface.options.image_formats)
    callees = Formulas(interface.module)
    has_written_buffers = False
    for kernel in interface.kernels:
        images = _Images(interface, kernel, unmatched, callees)
        images.run()
        has_written_buffers = has_written_buffers or images.has_written_buffers
    if has_written_buffers:
        order_texels_as_buffers(interface.module)
    if unmatched:
        message = f"--image-format names '{min(unmatched)}', which is no image of a kernel"
        help = "give the argument's position, counted from 0"
        raise interface.module.source.unsupported(0, message, help)


def drop_guessed_formats(interface: Interface) -> None:
    """Vulkan would not notice an image of another format, and can do without being told one."""
    module = interface.module
    for kernel in interface.kernels:
        for argument in kernel.arguments:
            variable = argument.variable
            is_texture = variable is not None and variable.type.element.op == op.TypeImage
            if variable and is_texture and not _is_fixed(interface, argument):
                image = variable.type.element
                form = (*image.literals[:FORMAT], ImageFormat.Unknown, *image.literals[ACCESS:])
                unformatted = module.types.get(op.TypeImage, image.members, form)
                retype(module, variable, StorageClass.UniformConstant, unformatted)


def _format_keys(interface: Interface, argument: Argument) -> list[str]:
    """The names by which the caller has given an image's format."""
    keys = (argument.source_name, str(argument.position))
    return [key for key in keys if key in interface.options.image_formats]


def _is_fixed(interface: Interface, argument: Argument) -> bool:
    """Whether the caller gives an image's format, or its type does, as for a surface of CUDA's."""
    is_typed = argument.parameter.type.literals[FORMAT] != ImageFormat.Unknown
    return is_typed or bool(_format_keys(interface, argument))


def _access(argument: Argument) -> int:
    form = argument.parameter.type.literals
    return form[ACCESS] if len(form) > ACCESS else AccessQualifier.ReadOnly


def _choice_of_format(argument: Argument) -> str:
    return f"choose it with --image-format {argument.position}=FORMAT"


def _with_alpha_in_use(function: Function) -> set[Inst]:
    """The values of which the fourth lane may be looked at."""
    found: set[Inst] = set()
    for inst in function.instructions():
        if inst.op == op.VectorShuffle:
            starts = (0, inst.args[0].type.count)
            found.update([inst.args[n] for n in (0, 1) if starts[n] + 3 in inst.literals])
        elif inst.op != op.CompositeExtract or inst.literals[0] == 3:
            found.update(inst.args)
    return found


class _Images(Builder):
    def __init__(
        self, interface: Interface, kernel: Kernel, unmatched: set[str], callees: Formulas
    ) -> None:
        super().__init__(interface.module)
        self.has_written_buffers = False
        self._callees = callees
        self._interface = interface
        self._kernel = kernel
        self._unmatched = unmatched
        self._function = kernel.entry.function
        self._arguments = {
            each.parameter: each for each in kernel.arguments if each.kind in (IMAGE, SAMPLER)
        }
        self._texels: dict[Argument, Type] = {}
        # The first access to each image of integers that does not say their sign.
        self._signless: dict[Argument, Inst] = {}
        self._facts: dict[Argument, FormatFacts] = {}
        self._alpha_in_use: set[Inst] = set()
        self._textures: dict[Argument, Texture] = {}
        self._buffers: dict[Argument, TexelBuffer] = {}
        self._readers: dict[tuple[Texture, Inst, Inst, Type], Function] = {}

    def run(self) -> None:
        if not self._arguments:
            return
        for inst in self._function.instructions():
            if inst.op in _ACCESSES:
                self._note_texel(inst)
        self._alpha_in_use = _with_alpha_in_use(self._function)
        for argument in self._arguments.values():
            self._declare(argument)
        for block in self._function.blocks:
            self.out = []
            for inst in block.body:
                if is_image_operation(inst):
                    self.replacing(inst)
                    inst.forward = self._lower(inst)
                elif not is_handle(inst.type):
                    self.out.append(inst)
            block.body = self.out
            block.phis = [phi for phi in block.phis if not is_handle(phi.type)]
        self._function.follow_forwards()

    def _argument(self, inst: Inst, handle: Inst) -> Argument:
        while handle.op in (op.SampledImage, op.Image, op.CopyObject):
            handle = handle.args[0]
        if handle not in self._arguments:
            message = "a shader cannot choose an image or a sampler at run time"
            raise self.module.unsupported(inst, message, "branch around the operation instead")
        return self._arguments[handle]

    def _note_texel(self, inst: Inst) -> None:
        argument = self._argument(inst, inst.args[0])
        mask = inst.literals[0] if inst.literals else 0
        scalar = (inst.args[2] if inst.op == op.ImageWrite else inst).type.scalar
        if scalar.op == op.TypeFloat:
            texel = self.types.f32
        elif mask & (ImageOperands.SignExtend | ImageOperands.ZeroExtend):
            texel = self.types.i32 if mask & ImageOperands.SignExtend else self.types.u32
        else:
            self._signless.setdefault(argument, inst)
            return
        if self._texels.setdefault(argument, texel) is not texel:
            message = f"the image '{argument.name}' is used with two types of texel"
            raise self.module.unsupported(inst, message, "pass one image for each type")

    def _declare(self, argument: Argument) -> None:
        if argument.kind == IMAGE:
            argument.variable = self._declare_image(argument)
        else:
            argument.variable = self._handle(argument, argument.parameter.type)
        self.module.globals.append(argument.variable)

    def _handle(self, argument: Argument, type: Type) -> Inst:
        space = StorageClass.UniformConstant
        return new_variable(self.module, space, type, argument.name, self._function)

    def _declare_image(self, argument: Argument) -> Inst:
        image, access = argument.parameter.type, _access(argument)
        if image.literals[MULTISAMPLED] or image.literals[DIM] not in _SHAPES:
            message = f"the image '{argument.name}' is multisampled, or of an unknown shape"
            raise self.module.unsupported(self._function, message, "use an array image")
        number = self._format(argument)
        format = TexelFormat(FORMATS[number][0])
        is_buffer, is_written = (
            image.literals[DIM] == Dim.Buffer,
            access != AccessQualifier.ReadOnly,
        )
        is_fixed = _is_fixed(self._interface, argument)
        if not is_fixed and (is_buffer or (is_written and self.module.target.kind == "wgsl")):
            is_fixed, noun = True, "buffer" if is_buffer else "written"
            message = f"the {noun} image '{argument.name}' must have the format {format.name}"
            self.module.warn(self._function, message, _choice_of_format(argument))
        self._facts[argument] = FormatFacts(self._interface, argument, format if is_fixed else None)
        if image.literals[FORMAT] != ImageFormat.Unknown:
            argument.details["format"] = format.name
        if is_buffer:
            return self._declare_buffer(argument, format, is_written)
        use = (AS_STORAGE, number, access) if is_written else (WITH_SAMPLER, ImageFormat.Unknown)
        literals = (*texture_shape(image), *use)
        type = self.types.get(op.TypeImage, [format.scalar(self.types)], literals)
        if view_dimension(type) != view_dimension(image):
            argument.details["viewDimension"] = view_dimension(image)
        self._textures[argument] = Texture(self._handle(argument, type), image)
        return self._textures[argument].variable

    def _declare_buffer(self, argument: Argument, format: TexelFormat, is_written: bool) -> Inst:
        buffer = TexelBuffer(self._callees, argument.name, format, False, self._function)
        self._buffers[argument] = buffer
        argument.details["texels"] = buffer.describe()
        if is_written:
            self.has_written_buffers = True
        else:
            buffer.variable.decorate(Decoration.NonWritable)
        return buffer.variable

    def _format(self, argument: Argument) -> int:
        """The one that the caller gave, or else the widest that has the kernel's texels."""
        fitting = {
            row[0]: format for format, row in FORMATS.items() if self._fits(argument, row[0])
        }
        if not fitting:
            message = f"the image '{argument.name}' is used with two types of texel"
            raise self.module.unsupported(self._function, message, "pass one image for each type")
        keys = _format_keys(self._interface, argument)
        self._unmatched.difference_update(keys)
        typed = argument.parameter.type.literals[FORMAT]
        if typed in fitting.values():
            if not keys:
                return typed
            fitting = {FORMATS[typed][0]: typed}
        if not keys:
            if argument in self._signless and argument not in self._texels:
                self._guess_sign(argument)
            is_depth = argument.parameter.type.literals[DEPTH] == 1
            names = ("r32float", *_WIDEST) if is_depth else _WIDEST
            return next(fitting[name] for name in names if name in fitting)
        name = self._interface.options.image_formats[keys[0]]
        if name not in fitting:
            message = f"the image '{argument.name}' cannot have the format '{name}'"
            raise self.module.unsupported(self._function, message, f"use: {', '.join(fitting)}")
        return fitting[name]

    def _fits(self, argument: Argument, format: str) -> bool:
        texel = channel_type(self.types, format)
        is_ruled_out = argument in self._signless and texel.op == op.TypeFloat
        return self._texels.get(argument, texel) is texel and not is_ruled_out

    def _guess_sign(self, argument: Argument) -> None:
        """WebGPU refuses to bind an image of the other sign, and Vulkan does not."""
        access, help = self._signless[argument], _choice_of_format(argument)
        message = f"the input does not say whether '{argument.name}' is signed: it is unsigned"
        if self._interface.module.target.kind == "wgsl":
            self.module.warn(access, message, help)
        else:
            self.module.lose(access, "image-format", message, help)

    def _lower(self, inst: Inst) -> Inst:
        """The value that stands for the operation."""
        argument = self._argument(inst, inst.args[0])
        if inst.op in _CHANNEL_QUERIES:
            answer, first = self._facts[argument].channel_query(inst.op)
            return convert_texel(self, self.binary_by(op.ISub, answer, first), inst.type)
        self._refuse_the_rest(inst, argument)
        if inst.op in _SIZE_QUERIES:
            return convert_texel(self, self._size(inst, argument), inst.type)
        if inst.op == op.ImageWrite:
            return self._write(inst, argument)
        texel = self._read(inst, argument)
        return convert_texel(self, texel, inst.type)

    def _size(self, inst: Inst, argument: Argument) -> Inst:
        if argument in self._buffers:
            return self._buffers[argument].sizes(self, inst)[0]
        size, layers = self._textures[argument].size(self)
        if layers is None:
            return size
        return self.construct(self.types.vector(layers.type, size.type.lanes + 1), [size, layers])

    def _write(self, inst: Inst, argument: Argument) -> Inst:
        given = inst.args[2]
        if argument in self._buffers:
            buffer = self._buffers[argument]
            return buffer.write(self, [inst.args[1]], convert_texel(self, given, buffer.texel))
        texture = self._textures[argument]
        position, layer = texture.split(self, inst.args[1])
        texel = convert_texel(self, given, self.types.vector(texture.scalar, 4))
        return texture.write(self, position, layer, texel)

    def _read(self, inst: Inst, argument: Argument) -> Inst:
        at = inst.args[1]
        if argument in self._buffers:
            return self._buffers[argument].read(self, [at])
        texture = self._textures[argument]
        if inst.op == op.ImageSampleExplicitLod:
            reader = self._reader(inst, argument)
            return self.emit(op.FunctionCall, reader.result_type, [reader, at])
        position, layer = texture.split(self, at)
        return texture.read(self, position, layer)

    def _refuse_the_rest(self, inst: Inst, argument: Argument) -> None:
        module, access = self.module, _access(argument)
        if inst.op not in _ACCESSES and inst.op not in _SIZE_QUERIES:
            message = f"a shader cannot do Op{opcode_name(inst.op)} on an image"
            raise module.unsupported(inst, message, "pass the answer as an argument")
        is_write = inst.op == op.ImageWrite
        levels = inst.args[1 if inst.op in _SIZE_QUERIES else 3 if is_write else 2 :]
        if any(level is not self.constants.zero(level.type) for level in levels):
            message = "a kernel's image has only one level here"
            raise module.unsupported(inst, message, "pass each level as an image of its own")
        if inst.op in _SIZE_QUERIES:
            return
        image = argument.parameter.type
        lanes = (inst.args[2] if is_write else inst).type.lanes
        if lanes != 4 and (lanes != 1 or image.literals[DEPTH] != 1):
            message = "this reads or writes a texel that is not a vector of 4"
            raise module.unsupported(inst, message, "use all four components")
        needed, given = count_axes(image) + image.literals[ARRAYED], inst.args[1].type.lanes
        if given < needed or (needed == 1 and given > 1):
            raise module.invalid(inst, f"the image '{argument.name}' takes {needed} coordinates")
        if inst.op != op.ImageSampleExplicitLod and inst.args[1].type.scalar.op != op.TypeInt:
            message = f"without a sampler, the image '{argument.name}' needs integer coordinates"
            raise module.invalid(inst, message, "convert them")
        if is_write and access == AccessQualifier.ReadOnly:
            raise module.invalid(inst, "this writes to a read_only image", "say write_only")
        if not is_write and access == AccessQualifier.WriteOnly:
            raise module.invalid(inst, "this reads a write_only image", "say read_write")
        can_sample = access == AccessQualifier.ReadOnly and argument in self._textures
        if inst.op == op.ImageSampleExplicitLod and not can_sample:
            message = "only a read_only image that is no buffer can be read through a sampler"
            raise module.invalid(inst, message, "leave the sampler out")

    def _reader(self, inst: Inst, image: Argument) -> Function:
        """The function that reads this image through the operation's sampler."""
        pair = inst.args[0]
        handle = pair.args[1] if pair.op == op.SampledImage else pair
        if handle.op == op.ConstantSampler:
            addressing, is_normalized, is_linear = handle.literals
            bits = addressing << 1 | is_normalized | (LINEAR if is_linear else NEAREST)
            self._kernel.constant_samplers.add(bits)
            flags = self.u32(bits)
        else:
            argument = self._argument(inst, handle)
            assert argument.override is not None
            flags = argument.override
        is_seen = may_have_border(flags) and inst.type.lanes == 4 and inst in self._alpha_in_use
        alpha = self._facts[image].border_alpha(flags) if is_seen else self.u32(0)
        texture, type = self._textures[image], inst.args[1].type
        key = (texture, flags, alpha, type)
        if key not in self._readers:
            helper = Helper(self, f"read_{image.name}", self.types.vector(texture.scalar, 4))
            block = helper.begin()
            at = helper.take(self.make(op.FunctionParameter, type, []), "at")
            helper.leave(block, Sampling(helper.builder, texture, flags, alpha).read(at))
            self._readers[key] = helper.function
        return self._readers[key]
