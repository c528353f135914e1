"""The rules of SPIR-V that no pass relies on, for the routes that hand on the input's own words.

Every other route writes its declarations anew. `control_flow_rules` has the rest. This is not
a whole validator, and it is meant to refuse only what spirv-val refuses too.
"""

from __future__ import annotations

from spirula.spirv.read.decoder import Decoder
from spirula.spirv.validate.decorations import check_decorations
from spirula.spirv.validate.entry_points import check_entry_points
from spirula.spirv.validate.listing import Listing
from spirula.spirv.validate.needs import check_needs
from spirula.spirv.validate.operations import check_operations
from spirula.spirv.validate.sections import check_sections
from spirula.spirv.validate.types import check_type_declarations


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
        from spirula.spirv.validate.vulkan import check_for_vulkan

        check_for_vulkan(listing, reaches)
