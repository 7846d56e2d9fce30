"""Starts ipykernel, set up for a terminal and a model. Arguments: the connection file, then library folders."""

import sys

# A file in the working folder must not stand in for a module of the kernel's.
sys.path[:] = [path for path in sys.path if path]
sys.path += [path for path in sys.argv[2:] if path not in sys.path]

import importlib
import logging
import os
import pickle
import shutil
import signal
import subprocess
import threading
import time
import types
from importlib.machinery import PathFinder
from typing import Any

from ipykernel.kernelapp import IPKernelApp

LARGEST_MESSAGE = 16 << 20


def shorten_tables(pandas: Any) -> None:
    options = {"max_rows": 20, "min_rows": 10, "max_columns": 20, "width": 120}
    for name, value in {**options, "notebook_repr_html": False}.items():
        pandas.set_option(f"display.{name}", value)


def fall_back_to_cjk(fonts: Any) -> None:
    """Draws what the chosen font lacks from one that has Chinese, whatever style the code sets."""
    logging.getLogger(fonts.__name__).setLevel(logging.ERROR)
    manager = fonts.fontManager
    find = getattr(manager, "_find_fonts_by_props", None)
    for font in manager.ttflist:
        if find and "Last" not in font.name and fonts.get_font(font.fname).get_char_index(0x4E2D):
            path = manager.findfont(fonts.FontProperties(family=[font.name]))
            manager._find_fonts_by_props = lambda *a, path=path, **k: [*find(*a, **k), path]
            return


class AfterImport:
    """Sets a library up when it is first imported, so that code which needs none waits for none."""

    def __init__(self) -> None:
        self.hooks = {"pandas": shorten_tables, "matplotlib.font_manager": fall_back_to_cjk}

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path, target) if name in self.hooks else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_set_up(module: types.ModuleType) -> None:
                run(module)
                self.hooks[name](module)

            spec.loader.exec_module = run_and_set_up
        return spec


def system(command: str) -> None:
    """Runs a !command without the pty that IPython would open."""
    done = subprocess.run(shell.var_expand(command), shell=True, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(done.stdout.decode(errors="replace"), end="")


def pack(content: Any) -> bytes:
    """Keeps one huge print or plot from filling the daemon's memory."""
    packed: bytes = plain_pack(content)
    if len(packed) <= LARGEST_MESSAGE:
        return packed
    note = f"[{len(packed) >> 20} MB of output left out]\n"
    kept = {name: content[name] for name in ("name", "status", "ename") if name in content}
    packed = plain_pack({**kept, "text": note, "data": {"text/plain": note}, "traceback": [note]})
    return packed


def save_variables(path: str) -> None:
    """Writes what can be carried into another kernel, and prints the names of the rest."""
    saved = {}
    for name, value in list(shell.user_ns.items()):
        if name.startswith("_") or name in shell.user_ns_hidden:
            continue
        try:
            if isinstance(value, types.ModuleType):
                saved[name] = pickle.dumps(Module(value.__name__))
            elif getattr(value, "__module__", "") == "__main__":
                print(name)
            else:
                saved[name] = pickle.dumps(value)
        except Exception:  # noqa: BLE001 - pickling runs any code
            print(name)
    with open(path, "wb") as file:
        pickle.dump(saved, file)


def load_variables(path: str) -> None:
    with open(path, "rb") as file:
        saved = pickle.load(file)
    for name, data in saved.items():
        try:
            shell.user_ns[name] = pickle.loads(data)
        except Exception:  # noqa: BLE001 - unpickling runs any code
            print(name)


def end_with_the_daemon(daemon: int) -> None:
    """Leaves no child and no connection file behind a daemon that was killed."""
    while os.getppid() == daemon:
        time.sleep(1)
    shutil.rmtree(os.path.dirname(connection_file), ignore_errors=True)
    os.kill(0, signal.SIGKILL)


class Module:
    """Pickles as an import."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __reduce__(self) -> Any:
        return importlib.import_module, (self.name,)


connection_file = sys.argv[1]
threading.Thread(target=end_with_the_daemon, args=[int(os.environ.pop("DAEMON"))], daemon=True).start()
sys.meta_path.insert(0, AfterImport())
app: Any = IPKernelApp.instance()
app.initialize(["-f", connection_file, "--HistoryManager.enabled=False", "--InteractiveShell.xmode=Plain", "--InteractiveShell.cache_size=0"])
shell = app.shell
shell.system = system
shell.save_variables, shell.load_variables = save_variables, load_variables
shell.push({"OUT": os.environ["OUT"]}, interactive=False)
plain_pack = app.session.pack
app.session.pack = pack
app.start()
