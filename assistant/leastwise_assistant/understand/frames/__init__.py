"""Stage 4: frames claim spans and give commands. Every module here is imported, which registers its frames."""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
