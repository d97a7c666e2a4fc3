"""Runs a solver, and opens pdb in its own frame on SIGINT or when it dies.

Its standard input and output are the jury's, so pdb gets descriptors of its own.
Usage: python3 -c THIS INPUT_FD OUTPUT_FD SOLVER [ARGUMENT]...
"""

from __future__ import annotations

import os
import pdb  # noqa: T100
import runpy
import signal
import sys
import sysconfig
import threading
import traceback
from types import FrameType, TracebackType

LIBRARIES = ("<", *(sysconfig.get_path(name) for name in ("stdlib", "purelib")))


def is_own(frame: FrameType) -> bool:
    return not frame.f_code.co_filename.startswith(LIBRARIES)


def working_frame(interrupted: FrameType | None) -> FrameType | None:
    """Many solvers work in a thread, for its larger stack, while the main one only waits for it."""
    frames = sys._current_frames()
    for thread in reversed(threading.enumerate()):
        if thread is not threading.main_thread() and not thread.daemon and thread.ident in frames:
            return frames[thread.ident]
    return interrupted


class Debugger(pdb.Pdb):
    quitting = False
    stoplineno: int

    def pause(self, _signal: int, interrupted: FrameType | None) -> None:
        if any(frame.f_code.co_name == "interaction" for frame, _ in traceback.walk_stack(interrupted)):
            raise KeyboardInterrupt
        frame = working_frame(interrupted)
        while frame is not None and not is_own(frame):
            frame = frame.f_back
        if frame is None:
            return
        # `set_trace` would stop only at the next line.
        sys.settrace(None)
        self.reset()
        caller: FrameType | None = frame
        while caller is not None and is_own(caller):
            caller.f_trace, self.botframe = self.trace_dispatch, caller
            caller = caller.f_back
        self.interaction(frame, None)
        if self.quitting:
            self.leave()
        runs_freely = self.stoplineno == -1 and not self.breaks
        if not runs_freely:
            sys.settrace(self.trace_dispatch)

    def examine(self, error: BaseException) -> None:
        own: list[TracebackType] = []
        step = error.__traceback__
        while step is not None:
            if is_own(step.tb_frame):
                own.append(step)
            step = step.tb_next
        traceback.print_exception(type(error), error, own[0] if own else None, file=self.stdout)
        if own:
            own[-1].tb_next = None
            self.reset()
            self.interaction(None, own[0])
        self.leave()

    def examine_thread(self, death: threading.ExceptHookArgs) -> None:
        if death.exc_value is not None and not isinstance(death.exc_value, SystemExit):
            self.examine(death.exc_value)

    def leave(self) -> None:
        self.stdout.flush()
        os._exit(0)


def main() -> None:
    commands, screen = os.fdopen(int(sys.argv[1])), os.fdopen(int(sys.argv[2]), "w", buffering=1)
    debugger = Debugger(stdin=commands, stdout=screen, nosigint=True)
    signal.signal(signal.SIGINT, debugger.pause)
    threading.excepthook = debugger.examine_thread
    sys.argv = sys.argv[3:]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except BaseException as error:  # noqa: BLE001 - any death of the solver is examined
        sys.settrace(None)
        if debugger.quitting:
            debugger.leave()
        if not isinstance(error, SystemExit) or error.code:
            debugger.examine(error)


main()
