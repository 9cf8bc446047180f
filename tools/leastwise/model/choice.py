"""The models. Each is a polynomial in x or ln x, for y or ln y, so a new one is a line in `FAMILIES`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from leastwise.limits import enforce
from leastwise.problems import LeastwiseError

ModelName = Literal["linear", "quadratic", "polynomial", "exponential", "power", "logarithmic"]
Method = Literal["log", "direct"]


class Family(NamedTuple):
    degree: int | None = 1  # None where the person chooses it
    log_x: bool = False
    log_y: bool = False


FAMILIES: dict[ModelName, Family] = {
    "linear": Family(),
    "quadratic": Family(degree=2),
    "polynomial": Family(degree=None),
    "exponential": Family(log_y=True),
    "power": Family(log_x=True, log_y=True),
    "logarithmic": Family(log_x=True),
}


@dataclass(frozen=True)
class Model:
    name: ModelName = "linear"
    degree: int = 1
    intercept: bool = True
    method: Method = "log"

    @classmethod
    def of(
        cls, name: ModelName | None = None, degree: int | None = None, intercept: bool = True, method: Method = "log"
    ) -> "Model":
        """A model from a caller's options, which must agree with one another."""
        name = name or ("linear" if degree in (None, 1) else "polynomial")
        family = FAMILIES[name]
        if degree is None and family.degree is None:
            raise LeastwiseError("invalid_arguments", "degree_needed")
        if degree is not None and (degree < 1 or family.degree not in (None, degree)):
            raise LeastwiseError("invalid_arguments", "wrong_degree", model=name, degree=degree)
        enforce("degree", degree or 1)
        if not intercept and (family.log_x or family.log_y):
            raise LeastwiseError("invalid_arguments", "needs_constant", model=name)
        return cls(name, degree or family.degree or 1, intercept, method if family.log_y else "log")

    @property
    def log_x(self) -> bool:
        return FAMILIES[self.name].log_x

    @property
    def log_y(self) -> bool:
        return FAMILIES[self.name].log_y

    @property
    def direct(self) -> bool:
        return self.method == "direct"

    @property
    def fits_log_y(self) -> bool:
        """Whether the errors that are minimised are those of ln y."""
        return self.log_y and not self.direct

    @property
    def is_rational(self) -> bool:
        return not (self.log_x or self.log_y)

    @property
    def is_line(self) -> bool:
        return self.is_rational and self.degree == 1


LINE = Model()
CURVES = tuple(Model.of(name) for name, family in FAMILIES.items() if family.degree and name != "linear")
