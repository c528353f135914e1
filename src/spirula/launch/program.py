"""`spirula.Program`."""

from __future__ import annotations

import os
import re
import threading
from typing import TYPE_CHECKING, Any

from spirula.api import checked_settings, read_source
from spirula.errors import DeviceError, Diagnostic, Unsupported
from spirula.launch.device import Device, open_device
from spirula.launch.kernel import Kernel
from spirula.launch.variables import Variables
from spirula.launch.variants import Native, Translator

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import DTypeLike

    from spirula.launch.arrays import DeviceArray


class Program:
    """The kernels of one input, to run on WebGPU: `program["name"](*arguments, global_size=n)`.

    Each kernel is translated when it is first asked for, so one that is refused spoils no other.

    Args:
        source: What `translate` takes: a path object, or the input itself.
        device: A wgpu device of your own. By default it is one that all programs share.
        options: Those of `translate`, such as `defines` and `accept`.

    Raises:
        InvalidInput, Unsupported, OSError: As for `translate`.
    """

    def __init__(
        self, source: os.PathLike[str] | bytes | str, *, device: Any = None, **options: Any
    ) -> None:
        if isinstance(source, str) and re.fullmatch(r"[^\n{}]+\.\w+", source):
            raise TypeError(f"a str is the source itself; for a file, pass Path({source!r})")
        settings = checked_settings("wgsl", **options)
        self._translator = Translator(*read_source(source), settings)
        self._lock = threading.RLock()
        self._opened = None if device is None else self._open(device)
        self._kernels: dict[str, Kernel] = {}

    def __getitem__(self, name: str) -> Kernel:
        """A kernel, or an instance of a template, such as "reduce<float, 256>".

        Raises `KeyError`, `InvalidInput` or `Unsupported` if there is none to be had, or
        `DeviceError`.
        """
        if name not in self._kernels:
            with self._lock:
                if name not in self._kernels:
                    self._find(name)
                    self._kernels[name] = Kernel(name, self._translator, *self._state())
        return self._kernels[name]

    def _find(self, name: str) -> None:
        translator = self._translator
        if name not in translator.kernels and translator.is_cuda and str(name).endswith(">"):
            translator = translator.with_instance(name)
            # clang folds and names those by what all the kernels do with them.
            if translator.has_static_variables and self._kernels:
                message = f"'{name}' cannot share static variables with the kernels compiled before"
                help = f"make the program with instances=[{name!r}]"
                raise Unsupported(Diagnostic("error", message, help, translator.name))
            self._translator = translator
        if name not in translator.kernels:
            known = ", ".join(self) or "none"
            if translator.is_cuda:
                known += "; a template needs its arguments, as in 'reduce<float>'"
            raise KeyError(f"there is no kernel {name!r}; there are: {known}")

    def __iter__(self) -> Iterator[str]:
        """The kernels' names, and those of the instances that were asked for."""
        return iter(self._translator.kernels)

    @property
    def device(self) -> Any:
        """The wgpu device, for making buffers and textures of your own."""
        return self._state()[0].native

    @property
    def wgsl(self) -> str:
        """All the kernels as one text, with the device's native features if there is a device."""
        try:
            native = self._state()[0].offers
        except (DeviceError, ImportError):
            native = Native()
        return self._translator.whole(native).text

    def variable(self, name: str, dtype: DTypeLike = "u1") -> DeviceArray:
        """A program-scope variable that some kernel uses, as an array to read and write."""
        device, variables = self._state()
        refusal = None
        for kernel in self:
            if name not in variables.places:
                try:
                    self[kernel]
                except Unsupported as error:
                    refusal = error
        if name not in variables.places:
            known = ", ".join(variables.places) or "none"
            raise KeyError(f"no kernel uses a variable {name!r}; they use: {known}") from refusal
        try:
            return variables.array(name).view(dtype)
        except device.errors as error:
            raise device.explain(f"the variable '{name}'", error) from None

    def _state(self) -> tuple[Device, Variables]:
        with self._lock:
            self._opened = self._opened or self._open(None)
            return self._opened

    @staticmethod
    def _open(native: Any) -> tuple[Device, Variables]:
        device = open_device(native)
        return device, Variables(device)

    def __repr__(self) -> str:
        return f"<Program: {', '.join(self)}>"
