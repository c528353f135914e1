"""The part of `referees.vulkan` that runs in the worker: descriptors, pipelines and commands."""

import numpy as np

from referees.outcomes import Rejected
from referees.pipelines import Buffer, Combined, Draw, Sampler, TexelBuffer, Texture, is_written
from referees.vulkan_memory import (
    GENERAL,
    DeviceBuffer,
    DeviceImage,
    DeviceTexelBuffer,
    Memory,
    constant,
    device,
    vk,
)

DESCRIPTOR_TYPES = {
    (Buffer, "uniform"): vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    (Buffer, "storage"): vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    (Buffer, "read-only-storage"): vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    (Texture, "sampled"): vk.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    (Texture, "storage"): vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    (Texture, "attachment"): vk.VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
    (TexelBuffer, "sampled"): vk.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    (TexelBuffer, "storage"): vk.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    (Sampler, None): vk.VK_DESCRIPTOR_TYPE_SAMPLER,
    (Combined, None): vk.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
}
INFO_FIELDS = {Buffer: "pBufferInfo", TexelBuffer: "pTexelBufferView"}
VERTEX_FORMATS = {"float32": "sfloat", "uint32": "uint", "int32": "sint"}
ALL_STAGES = vk.VK_SHADER_STAGE_ALL

start = device


def run(stages, job):
    with Memory() as memory:
        try:
            return Run(memory, job).answer(stages)
        except vk.VkError as error:
            raise Rejected(f"lavapipe: {error!r}") from None


def _descriptor_type(resource):
    return DESCRIPTOR_TYPES[type(resource), getattr(resource, "kind", None)]


class Run:
    def __init__(self, memory, job):
        self.memory = memory
        self.commands = memory.commands
        self.job = job
        self.arrays = {
            key: each if isinstance(each, list) else [each] for key, each in job.resources.items()
        }
        self.objects = {}
        self.targets = {}
        self.kept = []  # cffi frees what a structure points to with its last Python reference.
        count = 1 + max((index for index, _ in self.arrays), default=0)
        layouts = [self._set_layout(index) for index in range(count)]
        push = [vk.VkPushConstantRange(ALL_STAGES, 0, len(job.push))] if job.push else None
        self.layout = memory.create("PipelineLayout", pSetLayouts=layouts, pPushConstantRanges=push)
        self.sets = self._sets(layouts)

    def answer(self, stages):
        (self._draw if isinstance(self.job, Draw) else self._dispatch)(*stages)
        resources = self.job.resources
        written = {key: self.objects[each] for key, each in resources.items() if is_written(each)}
        self.memory.barrier()
        for each in (*written.values(), *self.targets.values()):
            if isinstance(each, DeviceImage):
                each.read_back()
        self.memory.submit()
        answer = {key: each.contents.copy() for key, each in written.items()}
        return answer | {key: each.contents[0].copy() for key, each in self.targets.items()}

    def _object(self, resource):
        if resource not in self.objects:
            match resource:
                case Buffer(data):
                    self.objects[resource] = DeviceBuffer(self.memory, data)
                case Texture():
                    self.objects[resource] = DeviceImage(self.memory, resource)
                case TexelBuffer():
                    self.objects[resource] = DeviceTexelBuffer(self.memory, resource)
                case Sampler():
                    self.objects[resource] = self.memory.sampler(resource)
        return self.objects[resource]

    def _set_layout(self, index):
        bindings = [
            vk.VkDescriptorSetLayoutBinding(
                binding, _descriptor_type(array[0]), len(array), ALL_STAGES
            )
            for (owner, binding), array in self.arrays.items()
            if owner == index
        ]
        return self.memory.create("DescriptorSetLayout", pBindings=bindings or None)

    def _sets(self, layouts):
        kinds = sorted(set(DESCRIPTOR_TYPES.values()))
        sizes = [vk.VkDescriptorPoolSize(kind, 64) for kind in kinds]
        pool = self.memory.create("DescriptorPool", maxSets=len(layouts), pPoolSizes=sizes)
        info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        sets = vk.vkAllocateDescriptorSets(device(), info)
        for (index, binding), array in self.arrays.items():
            field = INFO_FIELDS.get(type(array[0]), "pImageInfo")
            write = vk.VkWriteDescriptorSet(
                dstSet=sets[index],
                dstBinding=binding,
                descriptorCount=len(array),
                descriptorType=_descriptor_type(array[0]),
                **{field: [self._descriptor(each) for each in array]},
            )
            vk.vkUpdateDescriptorSets(device(), 1, [write], 0, None)
        return sets

    def _descriptor(self, resource):
        match resource:
            case Buffer(data):
                return vk.VkDescriptorBufferInfo(self._object(resource).handle, 0, data.nbytes)
            case Texture():
                return vk.VkDescriptorImageInfo(None, self._object(resource).view, GENERAL)
            case TexelBuffer():
                return self._object(resource).view
            case Sampler():
                return vk.VkDescriptorImageInfo(self._object(resource))
        view = self._object(resource.texture).view
        return vk.VkDescriptorImageInfo(self._object(resource.sampler), view, GENERAL)

    def _stage(self, stage, name):
        values = [np.uint32(v) if v.dtype == bool else v for v in stage.constants.values()]
        data = b"".join(value.tobytes().ljust(8, b"\0") for value in values)
        entries = [
            vk.VkSpecializationMapEntry(identifier, 8 * index, value.nbytes)
            for index, (identifier, value) in enumerate(zip(stage.constants, values, strict=True))
        ]
        pointer = vk.ffi.from_buffer(data)
        constants = vk.VkSpecializationInfo(
            pMapEntries=entries or None, dataSize=len(data), pData=pointer
        )
        info = vk.VkPipelineShaderStageCreateInfo(
            stage=constant("SHADER_STAGE", f"{name}-bit"),
            module=self.memory.create("ShaderModule", codeSize=len(stage.code), pCode=stage.code),
            pName=stage.entry,
            pSpecializationInfo=constants,
        )
        self.kept += [pointer, constants, info]
        return info

    def _bind(self, point, pipeline):
        vk.vkCmdBindPipeline(self.commands, point, self.memory.own("Pipeline", pipeline))
        vk.vkCmdBindDescriptorSets(
            self.commands, point, self.layout, 0, len(self.sets), self.sets, 0, None
        )
        if push := self.job.push:
            pointer = vk.ffi.from_buffer(push)
            vk.vkCmdPushConstants(self.commands, self.layout, ALL_STAGES, 0, len(push), pointer)
        self.memory.barrier()

    def _dispatch(self, compute):
        stage = self._stage(compute, "compute")
        info = vk.VkComputePipelineCreateInfo(stage=stage, layout=self.layout)
        pipeline = vk.vkCreateComputePipelines(device(), None, 1, [info], None)[0]
        self._bind(vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline)
        vk.vkCmdDispatch(self.commands, *self.job.groups)

    def _draw(self, vertex, fragment):
        job = self.job
        area = vk.VkRect2D(vk.VkOffset2D(0, 0), vk.VkExtent2D(job.size, job.size))
        render_pass, framebuffer = self._render_pass()
        stages = [self._stage(vertex, "vertex"), self._stage(fragment, "fragment")]
        state = self._fixed_state(area)
        info = vk.VkGraphicsPipelineCreateInfo(
            pStages=stages, layout=self.layout, renderPass=render_pass, **state
        )
        pipeline = vk.vkCreateGraphicsPipelines(device(), None, 1, [info], None)[0]
        self._bind(vk.VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline)
        for slot, data in enumerate(job.attributes.values()):
            buffer = DeviceBuffer(self.memory, data).handle
            vk.vkCmdBindVertexBuffers(self.commands, slot, 1, [buffer], [0])
        begin = vk.VkRenderPassBeginInfo(
            renderPass=render_pass, framebuffer=framebuffer, renderArea=area
        )
        vk.vkCmdBeginRenderPass(self.commands, begin, vk.VK_SUBPASS_CONTENTS_INLINE)
        vk.vkCmdDraw(
            self.commands, job.vertices, job.instances, job.first_vertex, job.first_instance
        )
        vk.vkCmdEndRenderPass(self.commands)

    def _render_pass(self):
        """Input attachments take their indices in the order of the job's resources."""
        size = self.job.size
        for location in range(self.job.targets):
            zeros = Texture(np.zeros((1, size, size, 4), "f4"), kind="color")
            self.targets[location] = DeviceImage(self.memory, zeros)
        if self.job.depth:
            ones = Texture(np.ones((1, size, size, 1), "f4"), kind="depth")
            self.targets["depth"] = DeviceImage(self.memory, ones, "depth32float")
        inputs = [each for each in self.objects if getattr(each, "kind", None) == "attachment"]
        images = [*self.targets.values(), *map(self._object, inputs)]
        references = [vk.VkAttachmentReference(at, GENERAL) for at in range(len(images))]
        subpass = vk.VkSubpassDescription(
            pColorAttachments=references[: self.job.targets] or None,
            pDepthStencilAttachment=references[self.job.targets] if self.job.depth else None,
            pInputAttachments=references[len(self.targets) :] or None,
        )
        loaded_and_stored = {"samples": 1, "initialLayout": GENERAL, "finalLayout": GENERAL}
        attachments = [
            vk.VkAttachmentDescription(format=image.format, **loaded_and_stored) for image in images
        ]
        render_pass = self.memory.create(
            "RenderPass", pAttachments=attachments, pSubpasses=[subpass]
        )
        views = [image.view for image in images]
        extent = {"width": size, "height": size, "layers": 1}
        return render_pass, self.memory.create(
            "Framebuffer", renderPass=render_pass, pAttachments=views, **extent
        )

    def _fixed_state(self, area):
        job = self.job
        top, height = (job.size, -job.size) if job.y_up else (0, job.size)
        unblended = [vk.VkPipelineColorBlendAttachmentState(colorWriteMask=15)] * job.targets
        state = {
            "VertexInput": self._vertex_input(),
            "InputAssembly": {"topology": constant("PRIMITIVE_TOPOLOGY", job.topology)},
            "Viewport": {
                "pViewports": [vk.VkViewport(0, top, job.size, height, 0, 1)],
                "pScissors": [area],
            },
            "Rasterization": {"frontFace": vk.VK_FRONT_FACE_COUNTER_CLOCKWISE, "lineWidth": 1},
            "Multisample": {"rasterizationSamples": 1},
            "DepthStencil": {
                "depthTestEnable": job.depth,
                "depthWriteEnable": job.depth,
                "depthCompareOp": vk.VK_COMPARE_OP_LESS,
            },
            "ColorBlend": {"pAttachments": unblended or None},
        }
        return {
            f"p{name}State": getattr(vk, f"VkPipeline{name}StateCreateInfo")(**fields)
            for name, fields in state.items()
        }

    def _vertex_input(self):
        bindings, attributes = [], []
        for slot, (location, data) in enumerate(self.job.attributes.items()):
            channels = "r32g32b32a32"[: 3 * data.shape[1]]
            format = constant("FORMAT", f"{channels}-{VERTEX_FORMATS[data.dtype.name]}")
            bindings.append(vk.VkVertexInputBindingDescription(slot, data[0].nbytes))
            attributes.append(vk.VkVertexInputAttributeDescription(location, slot, format))
        return {
            "pVertexBindingDescriptions": bindings or None,
            "pVertexAttributeDescriptions": attributes or None,
        }
