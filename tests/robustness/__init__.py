"""Damaged, oversized and oddly saved inputs. `scripts/fuzz.py` runs the mutants at full size."""
