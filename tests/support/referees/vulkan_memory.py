"""The device, and the buffers, images and samplers of one run, for `referees.vulkan_driver`."""

import contextlib
import functools
import re

import numpy as np

from referees import vulkan

vk = vulkan.import_binding("vulkan")

FORMATS = {
    "r32float": vk.VK_FORMAT_R32_SFLOAT,
    "rgba32float": vk.VK_FORMAT_R32G32B32A32_SFLOAT,
    "rgba16float": vk.VK_FORMAT_R16G16B16A16_SFLOAT,
    "rgba8unorm": vk.VK_FORMAT_R8G8B8A8_UNORM,
    "depth16unorm": vk.VK_FORMAT_D16_UNORM,
    "depth32float": vk.VK_FORMAT_D32_SFLOAT,
    "r32uint": vk.VK_FORMAT_R32_UINT,
    "rgba32uint": vk.VK_FORMAT_R32G32B32A32_UINT,
    "r32sint": vk.VK_FORMAT_R32_SINT,
    "rgba32sint": vk.VK_FORMAT_R32G32B32A32_SINT,
}
IMAGE_USAGES = {
    "sampled": vk.VK_IMAGE_USAGE_SAMPLED_BIT,
    "storage": vk.VK_IMAGE_USAGE_STORAGE_BIT,
    "attachment": vk.VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    "color": vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    "depth": vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
}
BUFFER_USAGE = (
    vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
    | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
    | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
    | vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
    | vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
    | vk.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT
    | vk.VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
)
PACKED_FORMATS = {
    "rgb10a2unorm": vk.VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    "rgb10a2uint": vk.VK_FORMAT_A2B10G10R10_UINT_PACK32,
    "rg11b10ufloat": vk.VK_FORMAT_B10G11R11_UFLOAT_PACK32,
}
GENERAL = vk.VK_IMAGE_LAYOUT_GENERAL


def constant(prefix, word):
    """Return the Vulkan constant for one of WebGPU's words, such as "clamp-to-edge"."""
    word = word.replace("-equal", "-or-equal").replace("mirror-", "mirrored-")
    return getattr(vk, f"VK_{prefix}_{word.upper().replace('-', '_')}")


@functools.cache
def device():
    """Return the one device, with every feature that lavapipe has."""
    application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
    (physical,) = vk.vkEnumeratePhysicalDevices(instance)
    latest = vk.VkPhysicalDeviceVulkan13Features()
    later = vk.VkPhysicalDeviceVulkan12Features(pNext=latest)
    early = vk.VkPhysicalDeviceVulkan11Features(pNext=later)
    features = vk.VkPhysicalDeviceFeatures2(pNext=early)
    vk.vkGetPhysicalDeviceFeatures2(physical, features)
    queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])
    return vk.vkCreateDevice(
        physical, vk.VkDeviceCreateInfo(pNext=features, pQueueCreateInfos=[queue]), None
    )


class Memory(contextlib.ExitStack):
    """Owns the objects of one run, and one command buffer that is being recorded."""

    def __init__(self):
        super().__init__()
        pool = self.create("CommandPool", queueFamilyIndex=0)
        info = vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
        self.commands = vk.vkAllocateCommandBuffers(device(), info)[0]
        vk.vkBeginCommandBuffer(self.commands, vk.VkCommandBufferBeginInfo())

    def create(self, kind, **fields):
        info = getattr(vk, f"Vk{kind}CreateInfo")(**fields)
        return self.own(kind, getattr(vk, f"vkCreate{kind}")(device(), info, None))

    def own(self, kind, handle):
        self.callback(getattr(vk, f"vkDestroy{kind}"), device(), handle, None)
        return handle

    def allocate(self, kind, handle):
        """Give memory to a buffer or an image. lavapipe has one type, which the host can map."""
        size = getattr(vk, f"vkGet{kind}MemoryRequirements")(device(), handle).size
        info = vk.VkMemoryAllocateInfo(allocationSize=size, memoryTypeIndex=0)
        memory = vk.vkAllocateMemory(device(), info, None)
        self.callback(vk.vkFreeMemory, device(), memory, None)
        getattr(vk, f"vkBind{kind}Memory")(device(), handle, memory, 0)
        return memory

    def barrier(self, images=None):
        stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | vk.VK_PIPELINE_STAGE_HOST_BIT
        access = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT
        everything = [vk.VkMemoryBarrier(srcAccessMask=access, dstAccessMask=access)]
        vk.vkCmdPipelineBarrier(
            self.commands, stages, stages, 0, 1, everything, 0, None, len(images or ()), images
        )

    def submit(self):
        self.barrier()
        vk.vkEndCommandBuffer(self.commands)
        self.repeat()

    def repeat(self):
        """Run the commands that were submitted once more."""
        queue = vk.vkGetDeviceQueue(device(), 0, 0)
        vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[self.commands])], None)
        vk.vkQueueWaitIdle(queue)

    def sampler(self, sampler):
        modes = [constant("SAMPLER_ADDRESS_MODE", mode) for mode in sampler.modes]
        return self.create(
            "Sampler",
            magFilter=constant("FILTER", sampler.filter),
            minFilter=constant("FILTER", sampler.filter),
            mipmapMode=constant("SAMPLER_MIPMAP_MODE", sampler.filter),
            **{f"addressMode{axis}": mode for axis, mode in zip("UVW", modes, strict=True)},
            compareEnable=sampler.compare is not None,
            compareOp=constant("COMPARE_OP", sampler.compare or "never"),
            minLod=sampler.levels[0],
            maxLod=sampler.levels[1],
        )


class DeviceBuffer:
    """A buffer that starts as a copy of `data`; `contents` is a view of it with that shape."""

    def __init__(self, memory, data):
        self.handle = memory.create("Buffer", size=data.nbytes, usage=BUFFER_USAGE)
        mapped = vk.vkMapMemory(device(), memory.allocate("Buffer", self.handle), 0, data.nbytes, 0)
        mapped[:] = data.tobytes()
        self.contents = np.frombuffer(mapped, data.dtype).reshape(data.shape)


class DeviceTexelBuffer(DeviceBuffer):
    def __init__(self, memory, texels):
        super().__init__(memory, texels.data)
        format = PACKED_FORMATS.get(texels.format)
        if format is None:
            channels, bits, kind = re.fullmatch(r"(\D+)(\d+)(\D+)", texels.format).groups()
            stem = "".join(channel + bits for channel in channels)
            format = constant("FORMAT", f"{stem}-{kind.replace('float', 'sfloat')}")
        self.view = memory.create(
            "BufferView", buffer=self.handle, format=format, range=texels.data.nbytes
        )


class DeviceImage:
    """An image in the general layout. After `read_back`, `contents` shows its first level."""

    def __init__(self, memory, texture, format=None):
        format = format or texture.format
        self.memory = memory
        self.format = FORMATS[format]
        self.volume = texture.dimension == "3d"
        self.aspect = constant("IMAGE_ASPECT", "depth-bit" if "depth" in format else "color-bit")
        self.handle = self._create(texture)
        memory.allocate("Image", self.handle)
        layers = 1 if self.volume else len(texture.data)
        whole = vk.VkImageSubresourceRange(self.aspect, 0, len(texture.levels), 0, layers)
        memory.barrier(
            [vk.VkImageMemoryBarrier(newLayout=GENERAL, image=self.handle, subresourceRange=whole)]
        )
        self.staging = [DeviceBuffer(memory, data) for data in texture.levels]
        self.contents = self.staging[0].contents
        for level, staging in enumerate(self.staging):
            vk.vkCmdCopyBufferToImage(
                memory.commands, staging.handle, self.handle, GENERAL, 1, [self._region(level)]
            )
        view_type = constant("IMAGE_VIEW_TYPE", texture.dimension)
        self.view = memory.create(
            "ImageView",
            image=self.handle,
            viewType=view_type,
            format=self.format,
            subresourceRange=whole,
        )

    def read_back(self):
        buffer, regions = self.staging[0].handle, [self._region(0)]
        vk.vkCmdCopyImageToBuffer(self.memory.commands, self.handle, GENERAL, buffer, 1, regions)

    def _create(self, texture):
        count, height, width, _ = texture.data.shape
        dimension = "2d" if "cube" in texture.dimension else texture.dimension[:2]
        transfer = vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
        return self.memory.create(
            "Image",
            flags=vk.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT if "cube" in texture.dimension else 0,
            imageType=constant("IMAGE_TYPE", dimension),
            format=self.format,
            extent=vk.VkExtent3D(width, height, count if self.volume else 1),
            mipLevels=len(texture.levels),
            arrayLayers=1 if self.volume else count,
            samples=1,
            usage=IMAGE_USAGES[texture.kind] | transfer,
        )

    def _region(self, level):
        count, height, width, _ = self.staging[level].contents.shape
        depth, layers = (count, 1) if self.volume else (1, count)
        return vk.VkBufferImageCopy(
            imageSubresource=vk.VkImageSubresourceLayers(self.aspect, level, 0, layers),
            imageExtent=vk.VkExtent3D(width, height, depth),
        )
