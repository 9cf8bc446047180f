"""The model that is fitted: the one named or, where none is, the one that the data calls for."""

from contextlib import suppress
from dataclasses import replace

from leastwise.data.dataset import Dataset
from leastwise.fitting.methods import fit_model
from leastwise.fitting.rows import SAMPLE_ROWS, sample_of
from leastwise.fitting.season_evidence import is_evident, season_gain
from leastwise.memo import remembered
from leastwise.model.choice import LINE, SEASONAL, Model
from leastwise.model.outcomes import for_outcome
from leastwise.model.seasons import clock_of
from leastwise.problems import LeastwiseError


@remembered
def model_for(data: Dataset, asked: Model) -> Model:
    model = replace(for_outcome(data, asked), is_open=False)
    if asked.is_open and model == replace(LINE, weights=model.weights) and has_seasons(data, model):
        seasonal = replace(model, name=SEASONAL)
        return model if data.several and _is_tangled(data, seasonal) else seasonal
    return model


def _is_tangled(data: Dataset, seasonal: Model) -> bool:
    """Beside the time and its seasons, a predictor such as the year has nothing left to tell."""
    try:
        fit_model(data.taken(sample_of(data.n)) if data.n > SAMPLE_ROWS else data, seasonal)
    except LeastwiseError as problem:
        return problem.code == "dependent_predictors"
    return False


@remembered
def has_seasons(data: Dataset, line: Model) -> bool:
    """Whether seasons show around a straight trend, or around one that grows by a steady share."""
    is_weighted_by_rule = line.weights and data.weights is None
    if is_weighted_by_rule or data.y_variable.levels or (clock := clock_of(data)) is None:
        return False
    cycles = [cycle for cycle in clock.cycles if clock.has_two(cycle)]
    some = data.taken(sample_of(data.n)) if cycles and data.n > SAMPLE_ROWS else data
    for trend in (line, replace(line, name="exponential")) if cycles else ():
        with suppress(LeastwiseError):
            fit = fit_model(some, trend)
            if fit.has_scatter and any(is_evident(season_gain(fit, clock, cycle)) for cycle in cycles):
                return True
    return False
