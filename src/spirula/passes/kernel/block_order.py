"""The former place of `passes.block_order`."""

from spirula.passes.block_order import order_blocks

__all__ = ["order_blocks"]
