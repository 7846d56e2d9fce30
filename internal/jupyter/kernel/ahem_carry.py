"""Carries variables from one kernel into the next."""

import importlib
import pickle
import types
from typing import Any

from ahem_describe import own_variables


class Module:
    """Pickles as an import."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __reduce__(self) -> Any:
        return importlib.import_module, (self.name,)


def save(shell: Any, path: str) -> None:
    """Writes what can be carried into another kernel, and prints the names of the rest."""
    saved = {}
    for name, value in own_variables(shell).items():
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


def load(shell: Any, path: str) -> None:
    with open(path, "rb") as file:
        saved = pickle.load(file)
    for name, data in saved.items():
        try:
            shell.user_ns[name] = pickle.loads(data)
        except Exception:  # noqa: BLE001 - unpickling runs any code
            print(name)
