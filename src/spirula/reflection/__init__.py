"""The JSON from which a host builds its pipeline: see docs/reflection.md."""
