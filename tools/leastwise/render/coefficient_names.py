"""What a fit's coefficients are called."""

from leastwise.fitting.designed import DesignedFit
from leastwise.fitting.fitted import Fitted
from leastwise.formula.tree import inputs_of
from leastwise.render.voice import factor_name
from leastwise_prompts import lookup, say


def term_names(fit: Fitted) -> list[str]:
    """What each coefficient multiplies, or its own name where it has one."""
    variables, specification = fit.data.x_variables, fit.specification
    if fit.model.name in lookup("sentences.terms.named") and len(fit.solution) == 2 and not fit.labels:
        return list(lookup(f"sentences.terms.named.{fit.model.name}"))
    if fit.terms[0].unknown:
        names = list(dict.fromkeys(term.unknown for term in fit.terms))
        groups = [variables[place].level_name(level) for place, levels in fit.labels.items() for level in levels]
        return [say("sentences.curve.in_group", name=name, group=group) for group in groups for name in names] or names
    assert isinstance(fit, DesignedFit)
    names = []
    for term, whole in fit.design.pieces:
        levels = {groups.expression: groups.levels[level] for groups, level in whole.levels}
        parts = [factor_name(factor, variables) for factor in term.powers]
        for grouping in term.groupings:
            variable, level = variables[inputs_of(grouping.expression)[0]], levels[grouping.expression]
            name = grouping.names[int(level) - 1] if grouping.names else variable.level_name(level)
            parts.append(f"{grouping.label or variable.label} = {name}")
        names.append(
            " × ".join(parts) or say(f"sentences.terms.{'multiplier' if specification.multiplies else 'constant'}")
        )
    return names
