"""One benchmark a file, named after it. Each has a docstring and `races(setting)`."""

import pkgutil
from importlib import import_module
from types import ModuleType


def all_benchmarks() -> dict[str, ModuleType]:
    names = (found.name for found in pkgutil.iter_modules(__path__))
    return {name: import_module(f"{__name__}.{name}") for name in names}
