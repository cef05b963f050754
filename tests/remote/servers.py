"""Real servers and faulty ones, each on loopback only and ended when its `with` block is."""

import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

BAZEL_SOURCE = Path("/usr/src/bazel-bootstrap")
BAZEL_JAR = "/usr/share/bazel/A-server.jar"


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.02)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def closed_port() -> Iterator[int]:
    """Held, so that nothing else starts to listen there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


class Running:
    """Once its process has written the `ready` file. Another may take a free port first, so it tries a few."""

    def __init__(self, command_for: Callable[[int], list[str]], ready: Path) -> None:
        log = ready.with_suffix(".log")
        for _ in range(5):
            ready.unlink(missing_ok=True)
            self.port = free_port()
            with log.open("w") as output:
                self.process = subprocess.Popen(command_for(self.port), stdout=output, stderr=output,
                                                start_new_session=True)
            eventually(lambda: ready.exists() or self.process.poll() is not None)
            if self.process.poll() is None:
                return
        raise RuntimeError(log.read_text())

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def nginx(folder: Path, settings: str = "", tls: bool = False, grpc_port: int = 0) -> Running:
    """As docs/remote.md sets it up. Its files are in `folder`/data, unless it stands before a gRPC server."""
    folder.mkdir(exist_ok=True)
    temporary = " ".join(f"{kind}_temp_path tmp;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])

    def command_for(port: int) -> list[str]:
        (folder / "nginx.conf").write_text(f"""
            pid nginx.pid; daemon off; master_process off; events {{}}
            http {{ access_log access.log; {temporary}
              server {{ listen 127.0.0.1:{port} {"ssl" if tls else ""} {"http2" if grpc_port else ""};
                client_max_body_size 0; client_body_buffer_size 1m; ignore_invalid_headers off;
                {"ssl_certificate ../server.pem; ssl_certificate_key ../server.key;" if tls else ""}
                location / {{ {f"{settings} grpc_pass 127.0.0.1:{grpc_port};" if grpc_port else ""} }}
                location ~ /(ac|cas)/ {{ root data; dav_methods PUT; create_full_put_path on; {settings} }} }} }}""")
        return [os.environ["NGINX"], "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]

    return Running(command_for, folder / "nginx.pid")


def make_certificate(folder: Path) -> None:
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext",
                    "subjectAltName=DNS:localhost,IP:127.0.0.1", "-keyout", "server.key", "-out", "server.pem"],
                   cwd=folder, check=True, capture_output=True)


def compile_bazel_worker(folder: Path) -> Path:
    """As Debian ships it, it listens on every interface and runs what anybody sends."""
    shutil.copytree(BAZEL_SOURCE / "src/tools/remote/src/main/java", folder / "source")
    main = next(folder.rglob("RemoteWorker.java"))
    text = main.read_text()
    for shipped, confined in [
            ("forPort(workerOptions.listenPort)",
             'forAddress(new java.net.InetSocketAddress("127.0.0.1", workerOptions.listenPort))'),
            ("b.bind(", 'b.bind("127.0.0.1", ')]:
        if text.count(shipped) != 1:
            raise RuntimeError("can't confine this version of the worker to loopback")
        text = text.replace(shipped, confined)
    main.write_text(text)
    subprocess.run(["javac", "-proc:none", "-nowarn", "-cp", BAZEL_JAR, "-d", folder / "classes",
                    *folder.rglob("*.java")], check=True, capture_output=True)
    return folder / "classes"


def bazel_worker(classes: Path, folder: Path) -> Running:
    for name in ["work", "cas"]:
        (folder / name).mkdir(parents=True)

    def command_for(port: int) -> list[str]:
        return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", f"{classes}:{BAZEL_JAR}",
                "com.google.devtools.build.remote.worker.RemoteWorker", f"--listen_port={port}", "--jobs=2",
                f"--work_path={folder}/work", f"--cas_path={folder}/cas", f"--pid_file={folder}/worker.pid"]

    return Running(command_for, folder / "worker.pid")


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    #: Set when the server is to end, which a handler that hangs waits for.
    ending: threading.Event

    def answer(self, status: int, body: bytes = b"") -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def http_server(handle: Callable[[Request], None]) -> Iterator[str]:
    class Handler(Request):
        ending = threading.Event()

        def do_GET(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with suppress(ConnectionError):
                handle(self)

        do_PUT = do_HEAD = do_GET

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, *_: object) -> None:
            pass

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            Handler.ending.set()
            server.shutdown()
