"""Run `mlhelpers`, and fail at one of its changes to the working directory.

Usage: fault_injection.py FAULT EVENT_INDEX ARGUMENTS... Each change is logged to stderr, from an audit hook.
"""

import os
import sys
from itertools import count
from pathlib import Path
lazy import resource

from mlhelpers.cli import main


def install_fault(fault, event_index):
    root, indices = Path.cwd(), count()

    def inject_fault(event, arguments):
        is_write = (
            event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(arguments[0], int)
        )
        if not (is_write or event in ("os.rename", "os.remove")):
            return
        if not (path := Path(os.fsdecode(arguments[0])).absolute()).is_relative_to(root):
            return
        print("EVENT", event, path.name, file=sys.stderr, flush=True)
        if next(indices) != event_index:
            return
        if fault == "kill":
            os._exit(9)
        if fault == "interrupt":
            raise KeyboardInterrupt
        resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))  # from now on, each write stops after five bytes

    sys.addaudithook(inject_fault)


if __name__ == "__main__":
    install_fault(sys.argv[1], int(sys.argv[2]))
    main(sys.argv[3:])
