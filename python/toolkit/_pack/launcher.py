import marshal
import os
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType


class Modules:
    """Lets `import` find the modules that this file holds as text."""

    def __init__(self, sources: "dict[str, str]") -> None:
        self.sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "toolkit" and not name.startswith("toolkit."):
            return None
        if name not in self.sources:
            raise ModuleNotFoundError(f"this program does not hold {name}")
        is_package = any(other.startswith(name + ".") for other in self.sources)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compiled(module.__name__, self.sources[module.__name__]), module.__dict__)


def compiled(name: str, source: str) -> CodeType:
    """Compiling takes half of a start, so the result is kept if there is a folder for it.

    A judge makes `__pycache__` when it builds this program, and `toolkit` names a folder in its own cache.
    """
    from importlib.util import source_hash

    folder = os.environ.get("TOOLKIT_BYTECODE") or os.path.join(os.path.dirname(__file__), "__pycache__")
    path = os.path.join(folder, f"{name}.{source_hash(source.encode()).hex()}")
    code: CodeType
    try:
        with open(path, "rb") as kept:
            code = marshal.loads(kept.read())
    except (OSError, EOFError, ValueError):
        code = compile(source, name, "exec")
        try:
            # Other runs may be reading, so the file gets its name only when it is whole.
            with open(f"{path}.{os.getpid()}", "wb") as new:
                marshal.dump(code, new)
            os.replace(new.name, path)
        except OSError:
            pass
    return code


def install(sources: "dict[str, str]") -> None:
    # Files that lie beside this one must not hide Python's own modules.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path = [folder for folder in sys.path if os.path.realpath(folder) != here]
    sys.meta_path.insert(0, Modules(sources))


def seed_hashes() -> None:
    """Starts again with seeded hashes, so that sets keep one order.

    PyPy's sets keep their order anyway, and a second start would pass the 0.1 s that BAPCtools waits for a first line.
    """
    if sys.implementation.name == "pypy":
        return
    if os.environ.pop("PYTHONHASHSEED", None) == "0" and not sys.flags.ignore_environment:
        return
    command, environment = [sys.executable, "-S", *sys.argv], {**os.environ, "PYTHONHASHSEED": "0"}
    if os.name == "posix":
        os.execve(sys.executable, command, environment)
    import subprocess

    sys.exit(subprocess.call(command, env=environment))
