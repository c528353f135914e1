"""A translation that the library is asked for, and what it gives."""

from __future__ import annotations

from spirula.errors import Diagnostic, Unsupported
from spirula.gc_lock import lock, run_locked
from spirula.options import make_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from spirula.frontend.compiler import Compiled
    from spirula.reflection import schema


class Request:
    """An input with its target and the keyword arguments of `translate`: plain data, to pickle.

    With `compiled`, a source is not compiled again.
    """

    def __init__(
        self,
        name: str,
        data: bytes,
        target: str,
        settings: dict[str, Any],
        compiled: Compiled | None = None,
    ) -> None:
        self.name = name
        self.data = data
        self.target = target
        self.settings = settings
        self.compiled = compiled

    def result(self, with_text: bool = True) -> Result:
        with lock:
            from spirula.routes.dispatch import run_route

            options = make_options(**self.settings)
        options.with_text = with_text
        outcome = run_locked(
            lambda: run_route(self.name, self.data, self.target, options, None, self.compiled)
        )
        return Result(*outcome)


class Result:
    """The output of a translation, and what there is to say about it."""

    __slots__ = ("_diagnostics", "_output", "_reflection", "_text")

    def __init__(
        self,
        output: bytes | str,
        diagnostics: tuple[Diagnostic, ...] = (),
        reflection: schema.Reflection | None = None,
        text: str | None = None,
    ) -> None:
        self._output = output
        self._diagnostics = diagnostics
        self._reflection = reflection
        self._text = output if isinstance(output, str) else text

    @property
    def data(self) -> bytes:
        """The target's usual form: a SPIR-V binary, LLVM bitcode, or text in UTF-8."""
        if isinstance(self._output, str):
            return self._output.encode("utf-8", "surrogateescape")
        return self._output

    @property
    def text(self) -> str:
        """The output as text: LLVM's assembly, or SPIR-V's, which is made when first asked for."""
        if self._text is None:
            with lock:
                from spirula.spirv.text.disassembler import disassemble

            self._text = run_locked(lambda: disassemble(self.data))
        return self._text

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(item for item in self._diagnostics if item.severity == "warning")

    @property
    def notes(self) -> tuple[Diagnostic, ...]:
        """What `--explain` prints, such as each block that was added or moved, and why."""
        return tuple(item for item in self._diagnostics if item.severity == "note")

    @property
    def reflection(self) -> schema.Reflection | None:
        """What a host needs to build a pipeline, as JSON data; None for targets that have none."""
        return self._reflection

    def _repr_html_(self) -> str:
        """What a notebook shows: the picture of a SPIR-V module, or else the text."""
        with lock:
            from html import escape

            from spirula.routes.view import view

        if isinstance(self._output, bytes) and not self._output.startswith(b"BC"):
            try:
                page = run_locked(lambda: view("result", self.data, "html", None, "", False))
            except Unsupported as error:
                return f"<p>{escape(str(error))}</p><pre>{escape(self.text)}</pre>"
            style = "width: 100%; height: 600px; border: 0"
            return (
                f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
            )
        return f"<pre>{escape(self.text)}</pre>"

    def __repr__(self) -> str:
        return f"<Result: {len(self.data)} bytes, {len(self.warnings)} warnings>"
