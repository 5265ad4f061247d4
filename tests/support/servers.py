"""Small loopback servers: a scripted HTTPS one, and proxies."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _serving(server, certificate):
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    server.daemon_threads, server.seen, server.port = True, [], server.server_address[1]
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def http_server(answer, certificate=None):
    """`answer(request)` gives the status, the headers and the body, whole or in pieces."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.seen.append(self)
            status, headers, body = answer(self)
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [body] if isinstance(body, str) else body:
                self.wfile.write(piece.encode())

    return _serving(ThreadingHTTPServer(("127.0.0.1", 0), Handler), certificate)


def proxy(scheme, port, certificate):
    """Records what it is asked for, and connects to that loopback port whatever it was."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            if scheme == "socks5":
                client.recv(257)
                client.sendall(b"\x05\x00")
                self.server.seen.append(client.recv(262).decode(errors="replace"))
                client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            else:
                head = b""
                while b"\r\n\r\n" not in head and (piece := client.recv(4096)):
                    head += piece
                self.server.seen.append(head.decode())
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with socket.create_connection(("127.0.0.1", port)) as upstream, suppress(OSError):
                _splice(client, upstream)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    return _serving(server, certificate if scheme == "https" else None)


def _splice(one, other):
    while readable := select.select([one, other], [], [], 20)[0]:
        for end in readable:
            if not (data := end.recv(65536)):
                return
            (other if end is one else one).sendall(data)
