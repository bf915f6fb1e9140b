"""The `rocviz` command."""
