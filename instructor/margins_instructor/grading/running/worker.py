"""The process that runs a submission. It holds no check, no seed and no verdict.

The runner sends it cells, and the checker calls the answers in it, in turns over one socket. The
student's code can change all of this, so the other side believes none of it.
"""

import base64
import os
import socket

from IPython.utils.capture import capture_output

from margin_lib.coursework import checks
from margins_instructor.grading.running.channel import Channel, Closed
from margins_instructor.grading.running.newer_syntax import import_without_newer_syntax
from margins_instructor.grading.running.shell import (
    Shell,
    describe,
    give_up_without_memory,
    new_shell,
    printing,
    settle_in,
)
from margins_instructor.grading.running.worker_link import WorkerLink

MAX_IMAGE = 1_000_000
MAX_IMAGES = 4


def run_cell(shell: Shell, channel: Channel, request: dict) -> dict:
    before = dict(shell.user_ns)
    with printing() as printed, capture_output(stdout=False, stderr=False) as captured:
        shell.run(
            request["source"],
            request["step"],
            request["skip"],
            lambda statement: channel.send({"statement": statement}),
        )
    if request["blank"]:  # it must not erase an answer given in a cell above
        shell.user_ns.update(before)
    images = [output.data["image/png"] for output in captured.outputs if "image/png" in output.data]
    images = [base64.b64encode(png).decode() if isinstance(png, bytes) else png for png in images]
    return {
        "text": printed.getvalue(),
        "errors": [describe(error) for error in shell.errors],
        "faults": [shell.locate(error) for error in shell.errors],
        "images": [image for image in images if len(image) < MAX_IMAGE][:MAX_IMAGES],
        "lost": shell.lost,
    }


def main() -> None:
    channel = Channel(socket.socket(fileno=os.dup(0)))
    setup = channel.receive()
    shell = new_shell()
    link = WorkerLink(channel, shell)

    def visible_check(test: checks.Check) -> None:
        """It carries no marks, so it runs only to try out a master."""
        if setup["visible checks"]:
            checks.run(test, shell.user_ns, checks.DEFAULT_SEED)

    checks.check = visible_check
    settle_in(setup)
    import_without_newer_syntax(shell.starting_dir, lambda place: shell.lost.append(place))
    channel.send({"done": {}})
    try:
        while request := channel.receive():
            if "do" in request:
                link.serve(request)
            else:
                channel.send({"done": run_cell(shell, channel, request)})
    except Closed:
        pass
    except MemoryError as error:
        give_up_without_memory(error)
    finally:
        os._exit(0)  # without waiting for threads that the submission started
