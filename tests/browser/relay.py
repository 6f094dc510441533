"""A network between a browser and a server on loopback, which a test can cut, slow or redirect."""

import socket
import threading
import time
from contextlib import suppress


class Relay:
    def __init__(self, address):
        self.delay = 0  # in seconds, of all that the server sends
        self.connections = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.connect(address)
        threading.Thread(target=self._accept, daemon=True).start()

    def connect(self, address):
        self.port = int(address.rpartition(":")[2])

    def cut(self):
        self.port = None
        while self.connections:
            _end(self.connections.pop())

    def close(self):
        _end(self.listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self.listener.accept()
                try:
                    server = (
                        socket.create_connection(("127.0.0.1", self.port)) if self.port else None
                    )
                except OSError:
                    server = None
                if server is None:
                    _end(browser)
                    continue
                self.connections += [browser, server]
                for ends in ((browser, server, False), (server, browser, True)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target, is_slowed):
        with suppress(OSError):
            while content := source.recv(1 << 20):
                time.sleep(self.delay * is_slowed)
                target.sendall(content)
        _end(target)


def _end(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
