"""A test as a teacher marks it: the statistic, p, the hypotheses, the verdict, and the conclusion in context."""

from collections.abc import Iterator

from leastwise.document.numbers import in_full, number
from leastwise.figures import sheet
from leastwise.figures.expression import Quantity, evaluate
from leastwise.figures.finding import Answer
from leastwise.figures.functions import t_tail
from leastwise.figures.registry import SLOPE, When
from leastwise.figures.solver import Worked
from leastwise.render.figures.interactions import dropped_together
from leastwise.render.figures.teller import Teller, digits_of, p_text, shown
from leastwise_prompts import lookup

_SIGNS = {"two": "≠", "less": "<", "greater": ">"}


def degrees_of_freedom(answer: Answer) -> list[Worked]:
    """Those that its p is worked from, or would have been."""
    p = answer.quantities[1]
    wanted: tuple[Quantity, ...] = {
        "p": () if When.NORMAL in answer.source.model_holds else (sheet.df,),
        "r_p": (sheet.df,),
        "chi_square_p": (sheet.df_regression,),
        "f_p": (sheet.df_regression, sheet.df),
        "partial_f_p": (sheet.df_dropped[p.of], sheet.df),
        "partial_chi_square_p": (sheet.df_dropped[p.of],),
        "lack_of_fit_p": (sheet.df_lack_of_fit, sheet.df_pure_error),
    }.get(p.figure, ())
    found = [worked for quantity in wanted if (worked := answer.solver.find(quantity))]
    return found if len(found) == len(wanted) else []


def hypotheses(answer: Answer, teller: Teller) -> tuple[str, str]:
    request, name = answer.focus.request, answer.figure.name
    if "tail" not in answer.figure.takes:
        key = "f_test_simple" if name == "f_test" and When.SIMPLE in answer.source.model_holds else name
        subject = answer.source.whole_term_name(answer.focus.subject) if answer.figure.about else ""
        return teller.words(f"hypotheses.{key}.null", term=subject), teller.words(
            f"hypotheses.{key}.other", term=subject
        )
    parameter = lookup(f"figures.{name}").get("parameter") or teller.parameter(answer.focus.subject)
    null = in_full(request.null)
    return f"{parameter} = {null}", f"{parameter} {_SIGNS[request.tail]} {null}"


def told_test(answer: Answer, teller: Teller) -> list[str]:
    null, other = hypotheses(answer, teller)
    alpha = number(1 - answer.focus.level, 8)
    verdict = teller.words(f"verdict.{'reject' if answer.rejects else 'keep'}", null=null, other=other, alpha=alpha)
    is_of_a_term = answer.figure.about and "tail" not in answer.figure.takes
    conclusion = [_conclusion(answer, teller), *(dropped_together(answer, teller) if is_of_a_term else ())]
    return [_result(answer, teller), " ".join([verdict, *_asides(answer, teller)]), " ".join(conclusion)]


def _result(answer: Answer, teller: Teller) -> str:
    request, (statistic, p, *_) = answer.focus.request, answer.worked
    assert p is not None
    counts = [shown(count) for count in degrees_of_freedom(answer)]
    p_shown = p_text(p, request.p_rounding or request.rounding, 1 - answer.focus.level)
    if "tail" in answer.figure.takes and p.origin != "given":
        p_shown = teller.words(f"result.{'two' if request.tail == 'two' else 'one'}_sided", p=p_shown)
    if statistic is None:
        return teller.words("result.p_alone", p=p_shown)
    key = ("plain", "one_df" if counts == ["1"] else "with_df", "two_dfs")[len(counts)]
    facts = {"symbol": teller.symbol(statistic.quantity), "value": shown(statistic, request.rounding), "p": p_shown}
    return teller.words(f"result.{key}", **facts, **dict(zip(("df", "second_df"), counts, strict=False)))


def _asides(answer: Answer, teller: Teller) -> Iterator[str]:
    """The critical value, for those who test by tables; and how a printed p compares."""
    request, solver, (statistic, p, *critical) = answer.focus.request, answer.solver, answer.worked
    sign = {"two": "±", "less": "−", "greater": ""}[request.tail] if "tail" in answer.figure.takes else ""
    if answer.figure.name in ("correlation_test", "fisher_test") and (r := solver.find(sheet.r)):
        limit = solver.find(sheet.critical_r) if answer.figure.name == "correlation_test" else None
        yield teller.words("r_against" if limit else "r_is", r=shown(r), limit=limit and sign + shown(limit))
    if critical and critical[0] and critical[0].value > 0:
        symbol = teller.symbol(critical[0].quantity).removeprefix("critical ")
        yield teller.words("critical", symbol=symbol, value=sign + shown(critical[0]))
    if answer.figure.name == "spearman_test" and (t := solver.find(sheet.spearman_t)) and (n := solver.value(sheet.n)):
        rough = evaluate(t_tail(t.value, n - 2, solver.value(sheet.side) or 0), {})
        if p and rough is not None and rough != p.value:
            yield teller.words("spearman_exact", t=shown(t), p=digits_of(rough))
    if answer.figure.name == "test" and p and statistic:
        printed = solver.find(sheet.two_sided_p[answer.focus.subject])
        df = solver.value(sheet.df)
        if printed and printed.origin == "given" and request.tail != "two":
            yield teller.words("printed_p_two_sided", p=shown(printed), half=digits_of(printed.value / 2))
        elif printed and printed.doubt > printed.value / 1000 and printed.origin == "given" and df:
            yield teller.words(
                "printed_p_reworked", p=digits_of(evaluate(t_tail(statistic.value, df, 0), {}) or p.value)
            )


def _conclusion(answer: Answer, teller: Teller) -> str:
    request, name, subject = answer.focus.request, answer.figure.name, answer.focus.subject
    verdict = "reject" if answer.rejects else "keep"
    if "tail" not in answer.figure.takes:
        term = answer.source.whole_term_name(subject) if answer.figure.about else ""
        claim = teller.words(f"claims.{name}", term=term)
    elif name == "test" and not request.null and subject == SLOPE and When.SEASONS in answer.source.model_holds:
        claim = teller.words(f"claims.trend.{request.tail}")
    elif name == "test" and (request.null or not _is_a_predictor(answer)):
        claim = teller.words(f"claims.coefficient.{request.tail}", name=teller.subject_name(subject), null=request.null)
    elif name == "test":
        predictor = answer.source.x_variables[answer.source.predictor_of(subject)].label
        kind = "slope" if subject == SLOPE and When.SEVERAL not in answer.source.model_holds else "one_of_several"
        claim = teller.words(f"claims.{kind}.{request.tail}", predictor=predictor)
    else:
        claim = teller.words(f"claims.{name}.{request.tail}", null=request.null)
    return teller.words(f"conclusion.{verdict}", claim=claim)


def _is_a_predictor(answer: Answer) -> bool:
    return When.STRAIGHT in answer.source.holds(answer.focus)
