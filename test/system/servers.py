"""Real server programs on loopback, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

NGINX_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {{ worker_connections 4096; }}
http {{
    types {{
        text/html html;
        text/css css;
        text/plain txt;
        text/xml xml;
        application/javascript js;
        image/svg+xml svg;
        image/png png;
    }}
    default_type application/octet-stream;
    client_body_temp_path .;
    fastcgi_temp_path .;
    proxy_temp_path .;
    scgi_temp_path .;
    uwsgi_temp_path .;
    keepalive_requests 1000000;
    access_log off;
    {http}
    server {{
        listen {listen};
        {server}
    }}
}}
"""


def environment_without_proxies() -> dict[str, str]:
    return {name: value for name, value in os.environ.items()
            if not name.lower().endswith("_proxy")}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass(frozen=True)
class Certificate:
    """A self-signed certificate, so it is also the authority that vouches for itself."""

    file: Path
    key: Path

    @classmethod
    def make(cls, stem: Path, names: str = "IP:127.0.0.1,DNS:localhost") -> Self:
        made = cls(stem.with_suffix(".pem"), stem.with_suffix(".key"))
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-days", "2", "-subj", f"/CN={stem.name}",
             "-addext", f"subjectAltName={names}", "-out", made.file, "-keyout", made.key],
            check=True, capture_output=True)
        return made


class Server:
    """A program that listens on `port` of 127.0.0.1, with a scratch `folder`, within `with`."""

    scheme = "http"

    def __init__(self) -> None:
        self.port = free_port()
        self._scratch = tempfile.TemporaryDirectory(prefix="sitemapper-server-")
        self.folder = Path(self._scratch.name)

    def command(self) -> Sequence[str | Path]:
        raise NotImplementedError

    def url(self, target: str = "/") -> str:
        return f"{self.scheme}://127.0.0.1:{self.port}{target}"

    def start(self) -> None:
        log = self.folder / "output.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=output,
                                            stderr=output, stdin=subprocess.DEVNULL)
        deadline = time.monotonic() + 60
        while not is_listening(self.port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"{type(self).__name__} did not start: {log.read_text()}")
            time.sleep(0.01)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._scratch.cleanup()


class Nginx(Server):
    """One nginx process. `server` and `http` are directives for the blocks of those names.

    With a certificate it speaks TLS, and may offer HTTP/2. Relative paths are under `folder`.
    """

    def __init__(self, server: str, http: str = "", tls: Certificate | None = None,
                 has_http2: bool = True) -> None:
        super().__init__()
        listen = f"127.0.0.1:{self.port} backlog=4096"
        if tls:
            self.scheme = "https"
            listen += " ssl http2" if has_http2 else " ssl"
            server += f' ssl_certificate "{tls.file}"; ssl_certificate_key "{tls.key}";'
            server += " ssl_protocols TLSv1.2 TLSv1.3;"
        config = NGINX_CONFIG.format(listen=listen, server=server, http=http)
        (self.folder / "nginx.conf").write_text(config)

    def command(self) -> Sequence[str | Path]:
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        return [program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


class Apache(Server):
    """Apache httpd serving `root`, with `modules` (one of them an MPM) and further `settings`."""

    def __init__(self, root: Path, modules: str, settings: str = "") -> None:
        super().__init__()
        loads = [f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so"
                 for name in f"{modules} authz_core mime dir".split()]
        (self.folder / "apache.conf").write_text("\n".join([
            "ServerName localhost", f"Listen 127.0.0.1:{self.port}", "ErrorLog /dev/stderr",
            f"PidFile {self.folder}/apache.pid", *loads, "TypesConfig /etc/mime.types",
            f"DocumentRoot {root}", settings]))

    def command(self) -> Sequence[str | Path]:
        # It signals its whole process group when it stops.
        return ["setsid", "/usr/sbin/apache2", "-d", self.folder, "-f", "apache.conf",
                "-DFOREGROUND"]


class PhpFpm(Server):
    """PHP-FPM with two workers."""

    program = shutil.which("php-fpm8.2", path="/usr/sbin") or ""

    def command(self) -> Sequence[str | Path]:
        (self.folder / "fpm.conf").write_text(
            f"[global]\nerror_log={self.folder}/fpm.log\n[www]\nlisten=127.0.0.1:{self.port}\n"
            "pm=static\npm.max_children=2\n")
        as_root = ["-R"] if os.geteuid() == 0 else []
        return [self.program, "-F", "-n", "-y", "fpm.conf", "-p", self.folder, *as_root]

    def directives(self, script: Path) -> str:
        """Has nginx pass every request to `script`, with its path as $_SERVER['NAME']."""
        return (f"fastcgi_param SCRIPT_FILENAME {script}; fastcgi_param NAME $uri;"
                "fastcgi_param REQUEST_METHOD $request_method;"
                f"fastcgi_pass 127.0.0.1:{self.port};")


class Redis(Server):
    """One redis-server, which keeps nothing on disk unless `options` say so."""

    scheme = "redis"

    def __init__(self, *options: str) -> None:
        super().__init__()
        self.options = options

    def command(self) -> Sequence[str | Path]:
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "",
                *self.options]

    def ask(self, *command: str) -> str:
        return subprocess.run(["redis-cli", "-p", str(self.port), *command], check=True,
                              capture_output=True, text=True).stdout.strip()

    def figure(self, name: str) -> float:
        """A number from INFO."""
        return float(self.ask("INFO").partition(f"\n{name}:")[2].split()[0])
