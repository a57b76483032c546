"""Wait for a Jupyter server that a test has started."""

import json
import socket
import time
from contextlib import suppress

PATIENCE = 180  # seconds
POLL = 100  # milliseconds. By default Playwright looks at every frame, and so has them all drawn.


def wait_for_server(process, runtime, log):
    """The server's record, once it takes connections. It says that it is running before it does."""
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for record in runtime.glob("jpserver-*.json"):
            with suppress(json.JSONDecodeError, ConnectionRefusedError):
                info = json.loads(record.read_text())
                socket.create_connection(("127.0.0.1", info["port"])).close()
                return info
        time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{log.read_text()}")
