"""What a launch prints, and the assertions that fail in it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from spirula.launch.rules import fault
from spirula.reflection.printf import join_records, read_records

if TYPE_CHECKING:
    from spirula.launch.device import Device


class Output:
    """A `printf` buffer. Its first word counts the others."""

    def __init__(self, who: str, device: Device, source: Any) -> None:
        self._who = who
        self._device = device
        self._source = source
        self.buffer = device.new_buffer(who, source["size"])

    def report(self) -> None:
        device, buffer = self._device, self.buffer
        count = int.from_bytes(device.read(buffer, 0, 4), "little")
        if not count:
            return
        data = bytes(device.read(buffer, 0, min(4 + 4 * count, buffer.size)))
        device.write(buffer, 0, bytes(4))
        records, has_overflowed = read_records(self._source, data)
        printed = [text for text, has_failed in records if not has_failed]
        failures = [text for text, has_failed in records if has_failed]
        print(join_records(printed, has_overflowed and not failures), end="")
        if failures:
            first = join_records(failures[:1], False).rstrip()
            count_text = f"{'over ' * has_overflowed}{len(failures)}"
            raise fault("assertion", who=self._who, first=first, count=count_text)
        if has_overflowed and any("assert" in each for each in self._source["formats"]):
            raise fault("printf overflow", who=self._who)
