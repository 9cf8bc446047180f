"""From a study and a command to a study and blocks. Every module here is imported, which registers its handlers."""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
