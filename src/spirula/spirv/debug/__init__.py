"""Debug information as extended instructions, to and from the IR's model."""
