"""Arrays that stay on the device."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from spirula.launch.device import Device, open_device
from spirula.launch.rules import fault, round_up

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray


class DeviceArray:
    """What `to_device` gives. `buffer` is its `GPUBuffer`, and `device` that one's `GPUDevice`."""

    def __init__(
        self,
        device: Device,
        buffer: Any,
        dtype: np.dtype[Any],
        shape: tuple[int, ...],
        offset: int | None = None,
    ) -> None:
        """Only a program-scope variable has an `offset`, since it may share its buffer."""
        self._offset = offset
        self.is_variable = offset is not None
        self._device = device
        self.device = device.native
        self.buffer = buffer
        self.dtype = dtype
        self.shape = shape
        self.nbytes: int = math.prod(shape) * dtype.itemsize

    def numpy(self) -> NDArray[Any]:
        """Wait for the launches so far, and return a copy."""
        try:
            data = self._words()[1]
        except self._device.errors as error:
            raise self._device.explain("to read an array", error) from None
        return data.view(self.dtype).reshape(self.shape)

    def write(self, array: ArrayLike) -> None:
        """Replace the contents with as many elements, of this dtype if they are an array's."""
        if isinstance(array, np.ndarray) and array.dtype != self.dtype:
            raise fault("type", who="write", wanted=self.dtype, given=array.dtype)
        try:
            data = np.asarray(array, self.dtype, order="C")
        except OverflowError:
            raise fault("value", who="write", wanted=self.dtype, given="larger numbers") from None
        if self.dtype.kind in "iu" and data is not array and not np.array_equal(data, array):
            raise fault("value", who="write", wanted=self.dtype, given="other numbers")
        if data.nbytes != self.nbytes:
            wanted = f"{math.prod(self.shape)} elements"
            raise fault("value", who="write", wanted=wanted, given=data.size)
        try:
            if self._offset is None:
                self._device.write(self.buffer, 0, bytes_of(data))
            else:
                words, own = self._words()
                own[:] = bytes_of(data)
                self._device.write(self.buffer, self._offset // 4 * 4, words)
        except self._device.errors as error:
            raise self._device.explain("to write an array", error) from None

    def view(self, dtype: DTypeLike) -> DeviceArray:
        """The same bytes, as one dimension of another dtype."""
        element = np.dtype(dtype)
        if not element.itemsize or self.nbytes % element.itemsize:
            wanted = f"a dtype that divides {self.nbytes} bytes"
            raise fault("value", who="view", wanted=wanted, given=element)
        shape = (self.nbytes // element.itemsize, *element.shape)
        return DeviceArray(self._device, self.buffer, element.base, shape, self._offset)

    def _words(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """A copy of the whole words that hold it, and its own bytes within that."""
        first, skipped = divmod(self._offset or 0, 4)
        size = round_up(skipped + self.nbytes, 4)
        words = np.frombuffer(self._device.read(self.buffer, 4 * first, size), np.uint8)
        return words, words[skipped : skipped + self.nbytes]

    def __len__(self) -> int:
        return self.shape[0] if self.shape else 1

    def __repr__(self) -> str:
        return f"<DeviceArray of {self.dtype}, shape {self.shape}>"


def to_device(array: ArrayLike, device: Any = None) -> DeviceArray:
    """Copy an array to the device, where it stays between launches.

    Args:
        device: A wgpu device of your own. By default it is the one that programs share.
    """
    data = np.asarray(array, order="C")
    if data.dtype.hasobject:
        raise fault("type", who="to_device", wanted="an array of numbers", given="one of objects")
    owner = open_device(device)
    try:
        buffer = owner.new_buffer("the array", data.nbytes)
    except owner.errors as error:
        raise owner.explain("an array", error) from None
    made = DeviceArray(owner, buffer, data.dtype, data.shape)
    made.write(data)
    return made


def bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    """A view of a contiguous array."""
    return np.asarray(array).reshape(-1).view(np.uint8)
