"""The whole of `python3 -c`: takes the other modules from its first line of input, and runs the last."""

import sys

# The current folder must not hide Python's own modules.
sys.path = [folder for folder in sys.path if folder]
sys.dont_write_bytecode = True


def start() -> None:
    import json
    import os
    import types

    if sys.hexversion < 0x030800F0:
        sys.exit("a rules file needs Python 3.8 or later")
    channel = os.fdopen(os.dup(0), "rb")
    modules, path, patience = json.loads(channel.readline())
    for name, source in modules:
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(source, "<" + name + ">", "exec"), module.__dict__)
    module.main(channel, path, patience)


start()
