"""Runs the code that `ahem tmux send` has left beside this file, in a Python REPL and between marks."""

import ast
import linecache
import os
import sys
import traceback
from typing import Any


def send(scope: dict[str, Any]) -> None:
    folder = os.path.dirname(__file__)
    mark = "\x1b]7778;" + folder.rsplit("-", 1)[1] + ";"
    with open(folder + "/job", encoding="utf-8-sig") as file:
        code = file.read()
    name, status = f"<sent {len(linecache.cache)}>", 0
    linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    try:
        print(mark + "S\a", end="", file=sys.__stdout__, flush=True)
        body = ast.parse(code, name).body
        last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
        exec(compile(ast.Module(body, []), name, "exec"), scope)  # noqa: S102
        if last:
            exec(compile(ast.Interactive(last), name, "single"), scope)  # noqa: S102
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001
        status = 1
        trace = error.__traceback__
        traceback.print_exception(type(error), error, trace and trace.tb_next)
    sys.stdout.flush()
    sys.stderr.flush()
    print(f"{mark}R{status}\a", end="", file=sys.__stdout__, flush=True)
