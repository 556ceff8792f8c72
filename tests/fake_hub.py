"""As much of a model hub as the hub client needs, and a proxy in front of it."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler


class FakeHub(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        self.revision = "a" * 40
        self.requests = []
        self.cut_short = False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, parts = self.server, self.path.partition("?")[0].split("/")
        hub.requests.append(self.path)
        if parts[1] == "api":
            siblings = [{"rfilename": name} for name in hub.files]
            revision, body = (
                hub.revision,
                {"id": "someone/tiny", "sha": hub.revision, "siblings": siblings},
            )
            body = json.dumps(body).encode()
        else:
            revision, body = parts[4], hub.files[parts[-1]]
            body = body[: len(body) // 2] if hub.cut_short else body
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", revision)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


class SocksProxy(ThreadingHTTPServer):
    """Speaks SOCKS 5, and hands every connection to the hub."""

    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), SocksHandler)
        self.url = f"socks5://127.0.0.1:{self.server_port}"
        self.hub, self.connections = hub, 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    __exit__ = FakeHub.__exit__


class SocksHandler(BaseRequestHandler):
    def handle(self):
        no_password, connected = b"\5\0", b"\5\0\0\1" + bytes(6)
        for reply in (no_password, connected):
            self.request.recv(512)
            self.request.sendall(reply)
        self.server.connections += 1
        Handler(self.request, self.client_address, self.server.hub)
