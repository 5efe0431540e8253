"""Proxies on loopback that lead only to loopback."""

import contextlib
import math
import select
import socket
import socketserver
import struct
import threading
import time

from servers import Server


class Tinyproxy(Server):
    def __init__(self, settings=""):
        super().__init__()
        (self.folder / "allowed").write_text(r"^127\.0\.0\.[12]$" + "\n")
        (self.folder / "tinyproxy.conf").write_text(
            f'Port {self.port}\nListen 127.0.0.1\nMaxClients 100\nLogLevel Connect\n'
            f'Filter "{self.folder}/allowed"\nFilterDefaultDeny Yes\n{settings}\n')

    def command(self):
        return ["tinyproxy", "-d", "-c", "tinyproxy.conf"]

    def log(self):
        return (self.folder / "output.log").read_text()


def relay(client, site, silent_after=math.inf):
    """Copies both ways until one side closes. Past so many bytes from the site, it drops all."""
    opposite = {client: site, site: client}
    received = 0
    while True:
        for source in select.select(opposite, [], [])[0]:
            if not (data := source.recv(65536)):
                return
            received += len(data) * (source is site)
            if received <= silent_after:
                opposite[source].sendall(data)


class LoopbackServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class Relay(LoopbackServer):
    """Passes connections on to `port`, each after `delay` seconds. With `tls`, it ends TLS."""

    def __init__(self, port, delay=0, tls=None, first_falls_silent_after=math.inf):
        self.target, self.delay, self.tls = ("127.0.0.1", port), delay, tls
        self.silent_after = first_falls_silent_after
        self.lock = threading.Lock()  # guards the counts
        self.connections = self.delayed = self.peak_delayed = 0
        super().__init__(None)

    def finish_request(self, client, address):
        with self.lock:
            silent_after = math.inf if self.connections else self.silent_after
            self.connections += 1
            self.delayed += 1
            self.peak_delayed = max(self.peak_delayed, self.delayed)
        time.sleep(self.delay)
        with self.lock:
            self.delayed -= 1
        with contextlib.suppress(OSError), socket.create_connection(self.target) as site:
            with self.tls.wrap_socket(client, server_side=True) if self.tls else client as near:
                relay(near, site, silent_after)


class SocksHandler(socketserver.StreamRequestHandler):
    """RFC 1928 without authentication, for names and IPv4 addresses."""

    rbufsize = 0
    BY_NAME = 3

    def read_counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def handle(self):
        self.rfile.read(1)
        self.read_counted()
        self.wfile.write(b"\5\0")
        if self.rfile.read(4)[3] == self.BY_NAME:
            host = self.read_counted().decode()
        else:
            host = socket.inet_ntoa(self.rfile.read(4))
        port, = struct.unpack("!H", self.rfile.read(2))
        self.server.hosts.add(host)
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as site:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            relay(self.connection, site)


class SocksProxy(LoopbackServer):
    """Notes the `hosts` that clients ask for, and connects them all to 127.0.0.1."""

    def __init__(self):
        self.hosts = set()
        super().__init__(SocksHandler)
