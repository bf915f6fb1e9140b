"""Refuses every address but loopback. On PYTHONPATH, it also guards the processes tests start."""

import ipaddress
import sys


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if isinstance(host, bytes):
        host = host.decode()
    try:
        allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        allowed = False
    if not allowed:
        # Not an OSError, which would pass for being offline.
        raise RuntimeError(f"Tests may reach loopback only, not {host}.")


sys.addaudithook(refuse_other_hosts)
