"""A long path to this machine's servers, on which TCP's handshakes and windows count too.

It is a TUN device in a network namespace of its own. A packet for FAR comes back after a delay
with its two addresses swapped, which leaves its checksums right, and so reaches 127.0.0.1.
"""

import ctypes
import fcntl
import os
import select
import struct
import subprocess
import threading
import time
from collections import deque
from pathlib import Path

from kit.measure import BenchError

FAR = "127.0.0.2"

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
TUNSETIFF = 0x400454CA
IFF_TUN_WITHOUT_HEADERS = 0x1001

# Without an address besides 127.0.0.1, getaddrinfo takes it that there is no IPv4.
SET_UP = f"""link set lo up
address del 127.0.0.1/8 dev lo
address add 127.0.0.1/32 dev lo
address add 127.0.0.3/32 dev slow
link set slow up txqueuelen 10000
route add {FAR} dev slow src 127.0.0.1
"""


def _unshare(new_id: int, namespaces: int = 0) -> None:
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWUSER | namespaces) != 0:
        raise BenchError(f"cannot make a namespace: {os.strerror(ctypes.get_errno())}")
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{new_id} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{new_id} {group} 1")


def _return_packets(device: int, delay_seconds: float) -> None:
    on_the_way: deque[tuple[float, bytes]] = deque()
    while True:
        while on_the_way and on_the_way[0][0] <= time.monotonic():
            os.write(device, on_the_way.popleft()[1])
        wait = max(0, on_the_way[0][0] - time.monotonic()) if on_the_way else None
        if select.select([device], [], [], wait)[0]:
            packet = os.read(device, 2048)
            if packet[0] >> 4 == 4:
                swapped = packet[:12] + packet[16:20] + packet[12:16] + packet[20:]
                on_the_way.append((time.monotonic() + delay_seconds, swapped))


def enter(round_trip_ms: int) -> None:
    """Moves this process, which must have one thread, into the namespace for good."""
    _unshare(0, CLONE_NEWNET)
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", b"slow", IFF_TUN_WITHOUT_HEADERS))
    Path("/proc/sys/net/ipv4/conf/slow/route_localnet").write_text("1")
    subprocess.run(["ip", "-batch", "-"], input=SET_UP, text=True, check=True)
    _unshare(1000)  # as root, nginx would give its folders to a user that does not exist here
    threading.Thread(target=_return_packets, args=(device, round_trip_ms / 2000),
                     daemon=True).start()
