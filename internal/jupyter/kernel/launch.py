"""Starts ipykernel, set up for a terminal and a model. Arguments: the connection file, then library folders."""

import sys

sys.path += [path for path in sys.argv[2:] if path not in sys.path]

import os
import shutil
import signal
import subprocess
import threading
import time
from typing import Any

import ahem_describe
import ahem_libraries
from ipykernel.kernelapp import IPKernelApp

LARGEST_MESSAGE = 16 << 20


def system(command: str) -> None:
    """Runs a !command without the pty that IPython would open."""
    done = subprocess.run(shell.var_expand(command), shell=True, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(done.stdout.decode(errors="replace"), end="")


def show_traceback(*args: Any, **kwargs: Any) -> None:
    """Drops the half-made charts of code that has failed."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    plain_show_traceback(*args, **kwargs)


def pack(content: Any) -> bytes:
    """Keeps one huge print or plot from filling the daemon's memory."""
    packed: bytes = plain_pack(content)
    if len(packed) <= LARGEST_MESSAGE:
        return packed
    note = f"[{len(packed) >> 20} MB of output left out]\n"
    kept = {name: content[name] for name in ("name", "status", "ename") if name in content}
    packed = plain_pack({**kept, "text": note, "data": {"text/plain": note}, "traceback": [note]})
    return packed


def end_with_the_daemon(daemon: int) -> None:
    """Leaves no child and no connection file behind a daemon that was killed."""
    while os.getppid() == daemon:
        time.sleep(1)
    shutil.rmtree(os.path.dirname(connection_file), ignore_errors=True)
    os.kill(0, signal.SIGKILL)


connection_file = sys.argv[1]
threading.Thread(target=end_with_the_daemon, args=[int(os.environ.pop("DAEMON"))], daemon=True).start()
sys.meta_path.insert(0, ahem_libraries.AfterImport())
app: Any = IPKernelApp.instance()
app.initialize(["-f", connection_file, "--HistoryManager.enabled=False", "--InteractiveShell.xmode=Plain", "--InteractiveShell.cache_size=0"])
shell = app.shell
shell.system = system
plain_show_traceback, shell.showtraceback = shell.showtraceback, show_traceback
shell.ast_transformers.append(ahem_libraries.ImportUsualNames(shell.user_ns))
shell.events.register("post_run_cell", ahem_describe.Assigned(shell))
shell.push({"OUT": os.environ["OUT"]}, interactive=False)
plain_pack = app.session.pack
app.session.pack = pack
app.start()
