"""The rules of SPIR-V that no pass relies on, for the routes that hand on the input's own words.

Every other route writes its declarations anew. Control flow is left to `spirula.rules`. This is not
a whole validator, and it is meant to refuse only what spirv-val refuses too.
"""

from __future__ import annotations

from spirula.spirv.conformance.decorations import check_decorations
from spirula.spirv.conformance.entry_points import check_entry_points
from spirula.spirv.conformance.listing import Listing
from spirula.spirv.conformance.needs import check_needs
from spirula.spirv.conformance.operations import check_operations
from spirula.spirv.conformance.sections import check_sections
from spirula.spirv.conformance.types import check_type_declarations
from spirula.spirv.decoder import Decoder


def check_conformance(decoder: Decoder, for_vulkan: bool) -> None:
    """`decoder` has read a whole module, which is still as it was read."""
    listing = Listing(decoder)
    check_sections(listing)
    check_needs(listing)
    check_type_declarations(listing)
    check_decorations(listing)
    check_operations(listing)
    reaches = check_entry_points(listing)
    if for_vulkan:
        from spirula.spirv.conformance.vulkan import check_for_vulkan

        check_for_vulkan(listing, reaches)
