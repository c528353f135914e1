"""What a translation gives."""

from __future__ import annotations

from spirula.errors import Diagnostic, Unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Result:
    """The output of a translation, and what there is to say about it."""

    __slots__ = ("_diagnostics", "_output", "_reflection")

    def __init__(
        self,
        output: bytes | str,
        diagnostics: tuple[Diagnostic, ...] = (),
        reflection: dict[str, Any] | None = None,
    ) -> None:
        self._output = output
        self._diagnostics = diagnostics
        self._reflection = reflection

    @property
    def data(self) -> bytes:
        """The target's usual form: a SPIR-V binary, or text in UTF-8."""
        if isinstance(self._output, str):
            return self._output.encode("utf-8", "surrogateescape")
        return self._output

    @property
    def text(self) -> str:
        """The output as text; for SPIR-V, its assembly."""
        if isinstance(self._output, str):
            return self._output
        from spirula.spirv.disassembler import disassemble

        return disassemble(self._output)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(item for item in self._diagnostics if item.severity == "warning")

    @property
    def notes(self) -> tuple[Diagnostic, ...]:
        """Each block that was added or moved, with its reason."""
        return tuple(item for item in self._diagnostics if item.severity == "note")

    @property
    def reflection(self) -> dict[str, Any] | None:
        """What a host needs to build a pipeline, as JSON data; None for targets that have none."""
        return self._reflection

    def _repr_html_(self) -> str:
        """What a notebook shows: the picture of a SPIR-V module, or else the text."""
        from html import escape

        from spirula.routes.view import view

        if isinstance(self._output, bytes):
            try:
                page = view("result", self._output, "html", None, "", False)
            except Unsupported as error:
                return f"<p>{escape(str(error))}</p><pre>{escape(self.text)}</pre>"
            style = "width: 100%; height: 600px; border: 0"
            return (
                f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
            )
        return f"<pre>{escape(self._output)}</pre>"

    def __repr__(self) -> str:
        return f"<Result: {len(self.data)} bytes, {len(self.warnings)} warnings>"
