"""Runs a rules file for the program: a request comes as a line of JSON, and a line goes back."""

from __future__ import annotations

import io
import json
import os
import random
import signal
import sys
import traceback
import types
from typing import Any, Iterator, NoReturn

import toolkit
from toolkit_chance import tie_generators_to_the_shared_one
from toolkit_forms import RulesFault
from toolkit_model import calls_pick
from toolkit_requests import Requests
from toolkit_walk import Unknown

TICK = 0.25
# A longer line goes in pieces, each but the last starting with +.
PIECE = 1 << 20


class NoInput(io.TextIOBase):
    def read(self, size: int | None = -1) -> NoReturn:
        raise RuntimeError("a rules file must not read standard input; a query comes as its function's arguments")

    def readline(self, size: int | None = -1) -> NoReturn:
        self.read()

    @property
    def buffer(self) -> NoInput:
        return self


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, range):
        raise TypeError(f"a reply holds numbers, strings and lists, not {value!r:.60}")
    return list(value)


class Host:
    def __init__(self, channel: io.BufferedReader, path: str, patience: float) -> None:
        self.channel, self.path, self.patience = channel, path, patience
        self.encode = json.JSONEncoder(default=_as_list, allow_nan=False, separators=(",", ":")).encode
        # From here on, nothing that the rules read or print can touch the conversation.
        self.output = os.dup(1)
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        sys.stdin, sys.stdout = NoInput(), sys.stderr
        self.requests: Requests | None = None
        # The number of the request at work, or 0; and what the watch has seen of it.
        self.busy = 1
        self.seen, self.ticks = (0, 0), 0
        signal.signal(signal.SIGALRM, self.watch)
        signal.setitimer(signal.ITIMER_REAL, TICK, TICK)

    def send(self, text: str) -> None:
        while len(text) > PIECE:
            self.write(f"+{text[:PIECE]}\n")
            text = text[PIECE:]
        self.write(f"={text}\n")

    def write(self, line: str) -> None:
        data = line.encode()
        while data:
            data = data[os.write(self.output, data) :]

    def watch(self, _signal: int, frame: types.FrameType | None) -> None:
        """Ends a function that loops, and tells the program that a long walk is still alive."""
        progress = (self.busy, self.requests.maker.made if self.requests else 0)
        self.ticks = self.ticks + 1 if self.busy and progress == self.seen else 0
        if self.ticks * TICK >= self.patience:
            lines = [it.lineno for it in traceback.extract_stack(frame) if it.filename == self.path]
            message = f"the rules are still running here after {self.patience:g} s"
            self.send(self.encode({"error": {"line": lines[-1] if lines else None, "message": message}}))
            os._exit(1)
        if self.busy and self.busy == self.seen[0] and self.ticks == 0:
            self.write("\n")
        self.seen = progress

    def words(self) -> Iterator[int]:
        while True:
            self.send('"more"')
            yield from json.loads(self.channel.readline())

    def failure(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, toolkit._SolverFault):
            return {"fault": {"verdict": error.args[0], "message": error.args[1]}}
        if isinstance(error, Unknown):
            return {"unknown": str(error)}
        lines = [it.lineno for it in traceback.extract_tb(error.__traceback__) if it.filename == self.path]
        line, message = lines[-1] if lines else None, f"{type(error).__name__}: {error}"
        if isinstance(error, RulesFault):
            line, message = error.line, str(error)
        elif isinstance(error, SyntaxError) and error.filename == self.path:
            line, message = error.lineno, f"SyntaxError: {error.msg}"
        elif isinstance(error, NameError) and any(f"name '{name}' " in message for name in toolkit.__all__):
            message += "; start the file with `from toolkit import *`"
        elif isinstance(error, NameError) and self.requests:
            known = [name for name in self.requests.model.opening if f"name '{name}' " in message]
            message += "".join(f"; write s.{name}" for name in known)
        elif isinstance(error, AttributeError) and message.startswith("AttributeError: 'Test' object"):
            message += "; set it in a function with @case or @prepare above it"
        elif isinstance(error, SystemExit):
            message = "a rules file must not exit; to end a run, call legal() or right()"
        return {"error": {"line": line, "message": message}}

    def load(self, source: str) -> Any:
        sys.argv = [self.path]
        sys.path.insert(0, os.path.dirname(os.path.abspath(self.path)))
        sys.setrecursionlimit(20_000)
        random.seed(0)
        module = sys.modules["__rules__"] = types.ModuleType("__rules__")
        module.__file__ = self.path
        code = compile(source, self.path, "exec", dont_inherit=True)
        exec(code, module.__dict__)
        described = toolkit._described
        described.is_game = module.__dict__.get("pick", toolkit.pick) is toolkit.pick and calls_pick(code)
        rules: dict[str, Any] | None = None
        entries = []
        for own in reversed(described.passes):
            forms = {kind: [form for form, _ in known] for kind, known in own.functions.items()}
            rules = {**own.fields, "queries": forms["query"], "answer": forms["answer"], "next_pass": rules}
            rules.update({kind: forms[kind][0] for kind in ("setup", "prompt") if forms[kind]})
            entries += [(kind, form, it) for kind, known in own.functions.items() for form, it in known]
        bare = [[kind, form] for kind, form, function in entries if function is None]
        found = {"rules": rules, "is_game": described.is_game}
        return {**found, "has_functions": len(bare) < len(entries), "without_function": bare}

    def pack(self, modules: list[list[str]], *arguments: Any) -> Any:
        """Only this request needs these modules, so no other start has to compile them."""
        for name, source in modules:
            module = sys.modules[name] = types.ModuleType(name)
            exec(compile(source, f"<{name}>", "exec"), module.__dict__)
        assert self.requests
        return module.programs(self.requests.model, *arguments)

    def answer(self, name: str, arguments: list[Any]) -> Any:
        if name == "load":
            return self.load(*arguments)
        if name == "forms":
            self.requests = Requests(arguments[0], self.words)
            return None
        if name == "pack":
            return self.pack(*arguments)
        return getattr(self.requests, name)(*arguments)

    def serve(self) -> None:
        decode = json.JSONDecoder().raw_decode
        self.busy = 0
        for number, line in enumerate(self.channel, 1):
            self.busy = number
            (name, *arguments), _ = decode(line.decode())
            try:
                result = self.answer(name, arguments)
                # Most replies are one integer or one word, and need no encoder.
                if name == "reply" and len(result) == 1 and type(result[0]) is int:
                    text = f'{{"ok":["{result[0]}"]}}'
                elif name == "reply" and len(result) == 1 and type(result[0]) is str:
                    text = f'{{"ok":[{self.encode(result[0])}]}}'
                else:
                    text = self.encode({"ok": result})
            except BaseException as error:
                text = self.encode(self.failure(error))
            self.busy = 0
            self.send(text)


def main(channel: io.BufferedReader, path: str, patience: float) -> None:
    tie_generators_to_the_shared_one()
    Host(channel, path, patience).serve()
    # A thread that the rules started must not keep the process alive.
    os._exit(0)
