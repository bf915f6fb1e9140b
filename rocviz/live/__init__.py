"""What the live view's scripts draw and look up, as plain data. It needs no server."""
