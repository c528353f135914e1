"""Each route from an input to a target, as a plain list of passes."""
