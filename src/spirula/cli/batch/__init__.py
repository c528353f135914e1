"""`spirula translate --out-dir`: many files, in several processes."""
