"""The `spirula` command."""
