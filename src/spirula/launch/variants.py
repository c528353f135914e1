"""The translations of a program: each kernel alone, and again for each call that needs another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, cast

from spirula.errors import Diagnostic, Unsupported
from spirula.gc_lock import lock, run_locked
from spirula.options import make_options
from spirula.reflection.describe import LIMITS_HELP
from spirula.result import Request, Result

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

# The kinds of binding that hold program-scope variables.
_STORES = ("variable", "globals", "tables")
# The bytes from which a constant table is read faster from a buffer than from a private array.
_TABLE_BUFFER = 256


class Native(NamedTuple):
    """What a device offers: the words of `--feature`, and the lanes of its sub-groups if known."""

    features: tuple[str, ...] = ()
    lanes: int | None = None


def store_name(source: dict[str, Any]) -> str:
    """What is the same for all the bindings, of any kernel, that are one buffer."""
    return repr(source)


class Variant:
    """One kernel's WGSL, with its reflection."""

    def __init__(self, result: Result) -> None:
        self.wgsl = result.text
        # Both hosts ask for the limits themselves.
        self.warnings = tuple(each for each in result.warnings if each.help != LIMITS_HELP)
        self.reflection = cast("dict[str, Any]", result.reflection)
        self.entry: dict[str, Any] = self.reflection["entryPoints"][0]
        self.arguments: list[dict[str, Any]] = self.entry["arguments"]
        self.bindings: list[dict[str, Any]] = [
            self.reflection["bindings"][position] for position in self.entry["bindings"]
        ]
        self.stores = [each for each in self.bindings if each["source"]["kind"] in _STORES]

    def binding_of(self, position: int) -> dict[str, Any]:
        number = self.arguments[position]["binding"]
        return next(each for each in self.bindings if each["binding"] == number)

    def positions(self, kind: str) -> list[int]:
        return [at for at, argument in enumerate(self.arguments) if argument["kind"] == kind]


class Translator:
    """It runs clang once. `settings` are the keyword arguments of `spirula.translate`."""

    def __init__(self, name: str, data: bytes, settings: dict[str, Any]) -> None:
        with lock:
            from spirula.frontend.compiler import compile_source
            from spirula.routes.listing import list_kernels

            options = make_options(**settings)
        self.name = name
        self._data = data
        self._settings = settings
        self._compiled = compile_source(name, data, "wgsl", options)
        self.kernels, self.has_static_variables = run_locked(
            lambda: list_kernels(name, data, options, self._compiled)
        )
        self.is_cuda = self._compiled is not None and self._compiled.language.is_cuda
        self.joins = options.join_buffers
        if options.entry is not None:
            if options.entry not in self.kernels:
                self._refuse(f"there is no entry point '{options.entry}'", self.kernels)
            self.kernels = {options.entry: self.kernels[options.entry]}
        # Some of CUDA's images become arguments only as a kernel is translated.
        images = [] if self.is_cuda else options.image_formats
        for key in [*images, *[key for keys in self.joins for key in keys]]:
            if not any(self.positions(kernel, [key]) for kernel in self.kernels):
                names = {name: None for each in self.kernels.values() for name in each if name}
                self._refuse(f"no kernel has an argument '{key}'", names)

    def _refuse(self, message: str, names: Iterable[str]) -> None:
        raise Unsupported(Diagnostic("error", message, f"it has: {', '.join(names)}", self.name))

    def with_instance(self, name: str) -> Translator:
        """One that also has an instance of a template, for which clang must run again."""
        instances = [*(self._settings.get("instances") or ()), name]
        return Translator(self.name, self._data, self._settings | {"instances": instances})

    def whole(self, native: Native) -> Result:
        return self._translate(native, {})

    def variant(
        self,
        kernel: str,
        native: Native,
        joins: Iterable[Iterable[str | int]] = (),
        formats: Mapping[int, str] | None = None,
    ) -> Variant:
        """`formats` are those of images, by position, and count for more than the settings'."""
        asked, names = self._settings.get("image_formats") or {}, self.kernels[kernel]
        if asked and self.is_cuda:
            first = Variant(self._translate(native, {"entry": kernel, "image_formats": None}))
            names = [each["source"]["name"] for each in first.arguments]
        chosen = {at: format for key, format in asked.items() for at in _named(names, [key])}
        chosen |= formats or {}
        changes = {"entry": kernel, "join_buffers": joins, "image_formats": chosen}
        return Variant(self._translate(native, changes))

    def positions(self, kernel: str, keys: Iterable[str | int]) -> list[int]:
        """The arguments of a kernel that an option names."""
        return _named(self.kernels[kernel], keys)

    def _translate(self, native: Native, changes: dict[str, Any]) -> Result:
        settings = self._settings | changes
        settings["launch_parameters"] = True
        features = set(native.features)
        if settings.get("sub_group_size"):  # Only the caller can vouch for that size.
            features.discard("subgroups")
        elif "subgroups" in features:
            settings["sub_group_size"] = native.lanes
        settings["features"] = sorted(features.union(settings.get("features") or ()))
        if settings.get("table_buffer") is None:
            settings["table_buffer"] = _TABLE_BUFFER
        return Request(self.name, self._data, "wgsl", settings, self._compiled).result()


def _named(names: list[str], keys: Iterable[str | int]) -> list[int]:
    words = {str(key) for key in keys}
    return [at for at, name in enumerate(names) if words & {name, str(at), "*"}]
