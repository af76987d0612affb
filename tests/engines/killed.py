"""python killed.py N ARGUMENT...: the command line, killed outright before the Nth statement of saving its result."""

import itertools
import os
import signal
import sys
import threading

from fimsql.cli import main
from fimsql.output.saving import Saving

last, sent, saving = int(sys.argv.pop(1)), itertools.count(1), threading.Event()


def watch(frame, event, called):
    """A statement is counted where fimsql hands it to the driver."""
    if event == "c_call":
        name, caller = called.__name__, frame
    elif event == "call" and frame.f_code.co_qualname == "DuckDB._execute":  # its driver's calls cannot be watched
        name, caller = "execute", frame
    elif event == "call" and "/fimsql/db/" not in frame.f_code.co_filename:
        name, caller = frame.f_code.co_name, frame.f_back
    else:
        return
    statement = name in ("execute", "executemany", "command") and "/fimsql/db/" in caller.f_code.co_filename
    if statement and saving.is_set() and next(sent) == last:
        os.kill(os.getpid(), signal.SIGKILL)


def watched(save):
    def start(*arguments):
        saving.set()
        sys.setprofile(watch)
        return save(*arguments)

    return start


threading.setprofile(watch)
Saving.save = watched(Saving.save)
main()
