"""Proxies on loopback that lead only to loopback."""

import contextlib
import select
import socket
import socketserver
import struct
import threading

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
            self.relay(site)

    def relay(self, site):
        opposite = {self.connection: site, site: self.connection}
        while True:
            for source in select.select(opposite, [], [])[0]:
                if not (data := source.recv(65536)):
                    return
                opposite[source].sendall(data)


class SocksProxy(socketserver.ThreadingTCPServer):
    """Notes the `hosts` that clients ask for, and connects them all to 127.0.0.1."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self):
        super().__init__(("127.0.0.1", 0), SocksHandler)
        self.port = self.server_address[1]
        self.hosts = set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()
