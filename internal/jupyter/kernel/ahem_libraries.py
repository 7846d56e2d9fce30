"""Sets libraries up for a terminal, a model and the sandbox."""

import ast
import builtins
import contextlib
import logging
import types
from importlib.machinery import PathFinder
from typing import Any

import ahem_describe

USUAL_IMPORTS = {
    **{name: f"import {name}" for name in ("os", "sys", "re", "json", "csv", "glob", "math", "shutil")},
    "pd": "import pandas as pd",
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "sns": "import seaborn as sns",
    "Path": "from pathlib import Path",
    "Counter": "from collections import Counter",
}


class ImportUsualNames(ast.NodeTransformer):
    """Imports what code reads under its usual name, and neither it nor earlier code has bound."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope

    def visit_Module(self, node: ast.Module) -> ast.Module:
        read, bound = set[str](), set(self.scope)
        for part in ast.walk(node):
            if isinstance(part, ast.Name):
                (read if isinstance(part.ctx, ast.Load) else bound).add(part.id)
            elif isinstance(part, ast.alias):
                bound.add(part.asname or part.name)
        for name in (read - bound) & USUAL_IMPORTS.keys():
            with contextlib.suppress(ImportError):
                exec(USUAL_IMPORTS[name], self.scope)  # noqa: S102
        return node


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


def put_charts_in_words(figures: Any) -> None:
    figures.Figure._repr_pretty_ = lambda figure, printer, _: printer.text(ahem_describe.chart(figure))


def save_without_reading(pillow: Any) -> None:
    """Pillow opens a new picture for reading too, which the sandbox refuses in a folder that holds a secret."""

    def open_picture(path: Any, mode: str) -> Any:
        try:
            return open(path, mode)
        except PermissionError:
            return open(path, mode.replace("w+", "w"))

    pillow.builtins = types.SimpleNamespace(**{**vars(builtins), "open": open_picture})


class AfterImport:
    """Sets a library up when it is first imported, so that code which needs none waits for none."""

    def __init__(self) -> None:
        self.hooks = {
            "pandas": shorten_tables,
            "matplotlib.font_manager": fall_back_to_cjk,
            "matplotlib.figure": put_charts_in_words,
            "PIL.Image": save_without_reading,
        }

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path, target) if name in self.hooks else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_set_up(module: types.ModuleType) -> None:
                run(module)
                self.hooks[name](module)

            spec.loader.exec_module = run_and_set_up
        return spec
