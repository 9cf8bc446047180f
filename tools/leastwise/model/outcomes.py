"""When a y is to be fitted as a yes or a no."""

from dataclasses import replace

from leastwise.data.dataset import Dataset
from leastwise.data.outcomes import as_event, has_two_values, is_zero_or_one
from leastwise.memo import remembered
from leastwise.model.choice import YES_NO, Model
from leastwise.model.specification import specify

_LEAST_ROWS = 10  # fewer zeros and ones may well be amounts


def is_yes_or_no(data: Dataset) -> bool:
    if data.y_variable.levels:
        return has_two_values(data.y)
    return data.y_variable.kind == "number" and data.n >= _LEAST_ROWS and is_zero_or_one(data.y)


def for_outcome(data: Dataset, model: Model) -> Model:
    """Logistic regression, if y is a yes or no and the model allows it. For such a y, "logistic" means just that."""
    if model.name == "logistic" and not model.fixed and (is_yes_or_no(data) or is_zero_or_one(data.y)):
        return replace(model, name=YES_NO)
    if model.is_open and is_yes_or_no(data) and specify(model, data.variables).has_plain_terms:
        return replace(model, name=YES_NO)
    return model


def counted_for(data: Dataset, model: Model) -> Dataset:
    """With y as 0 and 1, where it is two words or the model needs that."""
    is_counted = data.y_variable.kind == "number" and data.y_variable.levels
    needs_counting = data.y_variable.kind == "category" or model.name == YES_NO
    return _counted(data) if needs_counting and not is_counted and has_two_values(data.y) else data


@remembered
def _counted(data: Dataset) -> Dataset:
    variable, column = as_event(data.y_variable, data.y)
    return replace(data, y_variable=variable, y=column, filtered_out=None)
