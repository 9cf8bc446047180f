"""Requests that name a model, a column, a limit, a term, a step or a file."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import cast

from leastwise.model.choice import Model
from leastwise.render.lettering import Lettering
from leastwise_assistant import commands
from leastwise_assistant.commands import Reading, Topic
from leastwise_assistant.understand.request import Request, notes
from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.words import compiled, pattern, plain
from leastwise_prompts import lookup


def _named(request: Request, table: str) -> list[str]:
    """The keys of a table of patterns that the sentence holds, in the table's order."""
    return [
        key for key, source in lookup(f"language.{table}").items() if compiled(source).search(request.sentence.text)
    ]


def named_model(request: Request) -> Model | None:
    sentence, current = request.sentence, request.study.model
    rejected = pattern("rejected_model").sub("", sentence.text)
    found = [key for key, source in lookup("language.models").items() if compiled(source).search(rejected)]
    degree = next((int(q.amount) for q in sentence.numbers.values()), None) or next(
        (row + 1 for row in sentence.rows), None
    )
    names = [key for key in found if key not in ("origin", "constant", "direct", "logs", "cubic", "quartic")]
    if "cubic" in found or "quartic" in found:
        names, degree = ["polynomial"], 3 if "cubic" in found else 4
    if not found:
        return None
    if not names:
        base = (
            current
            if (current.name not in ("exponential", "power", "logarithmic")) != ("direct" in found or "logs" in found)
            else None
        )
        if base is None and "origin" not in found:
            return None
        names, degree = [base.name if base else "linear"], base.degree if base else 1
    name = {1: "linear", 2: "quadratic"}.get(degree or 0, names[0]) if names[0] == "polynomial" else names[0]
    model = Model.of(name, (degree or 3) if name == "polynomial" else None, intercept="origin" not in found)
    return replace(model, method="direct") if "direct" in found and model.name in ("exponential", "power") else model


def bind_model(request: Request) -> Reading:
    model = named_model(request)
    return (commands.UseModel(model),) if model else ()


def bind_best_model(request: Request) -> Reading:
    return (commands.UseModel(request.study.analysis().comparison.recommended.fit.model),)


def bind_columns(request: Request) -> Reading:
    """ "predict price from area and rooms", "also use rooms", "leave out age"."""
    sentence, study = request.sentence, request.study
    named = sentence.columns
    mentions = [token for token in sentence.tokens if token.column is not None]
    for one, other in pairwise(mentions):
        letter, name = (one, other) if one.text in ("x", "y") else (other, one)
        if letter.text in ("x", "y") and name.text not in ("x", "y") and letter.column != name.column:
            return (commands.Swap(),) if name.column in study.chosen else ()
    if not named or sentence.numbers or sentence.rows:
        return ()
    places = [place for place, token in enumerate(sentence.tokens) if token.column is not None]
    unwanted = {sentence.tokens[place].column for place in places if sentence.has_at("left_out", place)}
    wanted = [column for column in named if column not in unwanted]
    y = study.y
    if wanted and (sentence.has("as_target") or sentence.has("target_last") or y is None or y in wanted):
        y = wanted.pop(
            -1
            if sentence.has("target_last")
            else wanted.index(y)
            if y in wanted and not sentence.has("as_target")
            else 0
        )
    if sentence.has("everything_else"):
        wanted = list(range(len(study.columns)))
    elif not wanted or sentence.has("as_well"):
        wanted = [*study.xs, *wanted]
    xs = tuple(column for column in dict.fromkeys(wanted) if column != y and column not in unwanted)
    if (xs, y) == (study.xs, study.y) and unwanted.issuperset(named):
        return (commands.Tell("already_out", {"name": study.variable(named[-1]).label}),)
    return (commands.UseColumns(xs, y),) if y is not None and y not in unwanted and (xs or y != study.y) else ()


def bind_rename(request: Request) -> Reading:
    found = pattern("new_name").search(request.typed.lower())
    if not found or not (name := request.typed[found.start("name") :].strip(" \"'.“”")):
        return ()
    if pattern("this_study").search(plain(request.typed[: found.start("name")])):
        return (commands.Retitle(name),)
    if not request.sentence.columns:
        return ()
    if request.sentence.has("two_renamings") and (both := pattern("two_new_names").fullmatch(name)):
        return tuple(map(commands.Name, request.sentence.columns, (both["first"], both["second"])))
    return (commands.Name(request.sentence.columns[0], name),)


def bind_limit(request: Request) -> Reading:
    sentence, study = request.sentence, request.study
    column = (sentence.columns or study.chosen[-1:])[0]
    placed = [
        options[column][0]
        for options in request.options.values()
        if column in options and not options[column][0].foreign
    ]
    values = sorted(item.value.amount for item in placed)
    if len(values) == 2:
        return (
            *notes(placed),
            commands.SetLimit(column, "low", values[0]),
            commands.SetLimit(column, "high", values[1]),
        )
    if sentence.has("lifting") and not sentence.has("forbidding"):
        sides = [side for side in ("low", "high") if sentence.has(f"{side}_side")] or ["low", "high"]
        return tuple(commands.SetLimit(column, "low" if side == "low" else "high", None) for side in sides)
    is_high = sentence.has("upper_limit")
    if not (is_high or sentence.has("lower_limit")) or not (values or sentence.has("sign")):
        return ()
    return (
        *notes(placed),
        commands.SetLimit(column, "high" if is_high else "low", values[0] if values else Fraction(0)),
    )


def bind_confidence(request: Request) -> Reading:
    sentence = request.sentence
    places = sorted(sentence.numbers, key=lambda place: not sentence.has_at("at_a_level", place))
    level = tuple(commands.SetConfidence(sentence.numbers[place].amount) for place in places[:1])
    if level and level[0].level > 100 and not sentence.numbers[places[0]].unit:
        return ()
    return (*level, commands.Show("statistics")) if level and sentence.has("coefficient") else level


def named_terms(sentence: Sentence) -> list[str]:
    """The glossary's terms in it, the longest first."""
    text = re.sub(r" ?([-^]) ?", r"\1", sentence.text)
    found = [
        (len(match[0]), key)
        for key, entry in lookup("glossary").items()
        for match in compiled(entry["pattern"]).finditer(text)
    ]
    return [key for _, key in sorted(found, reverse=True)]


def bind_define(request: Request) -> Reading:
    terms = named_terms(request.sentence)
    if request.sentence.has("difference") and len(terms) > 1:
        return tuple(commands.Define(term) for term in list(dict.fromkeys(terms))[:2])
    return (commands.Define(terms[0]),) if terms else ()


def bind_derive(request: Request) -> Reading:
    topic = cast(Topic, next(iter(_named(request, "topics")), "fit"))
    model = named_model(request) if topic == "fit" else None
    xs = request.study.xs if topic == "prediction" else ()
    case = tuple(
        options[x][0].value.amount for x, options in zip(xs, request.options.values(), strict=False) if x in options
    )
    wanted = (
        None
        if model and model.name == "linear" and model.intercept and not request.sentence.has("the_plain_line")
        else model
    )
    return (*bind_lettering(request), commands.Derive(topic, wanted, case))


def bind_lettering(request: Request) -> Reading:
    text = re.sub(r"[\s_*]", "", request.typed.lower()).translate(str.maketrans("₀₁β", "01b"))
    found = [name for name, source in lookup("language.letterings").items() if re.search(source, text)]
    return tuple(commands.SetLettering(cast(Lettering, name)) for name in found[:1])


def bind_export(request: Request) -> Reading:
    named = re.search(r"""["']([^"']+\.\w{2,4})["']|(\S+\.[A-Za-z]{2,4})(?=[\s.,!?]*(?:\s|$))""", request.typed)
    spaced = pattern("spaced_file_name").fullmatch(request.typed.lower().rstrip(" ."))
    if spaced:
        return (commands.Export(Path(request.typed[slice(*spaced.span("name"))])),)
    default = lookup(f"language.file_names.{next(iter(_named(request, 'exports')), 'html')}")
    return (commands.Export(Path(named[1] or named[2] if named else default).expanduser()),)


def bind_example(request: Request) -> Reading:
    words = set(re.findall(r"[a-z]{3,}", request.typed.lower())) - {"the", "and", "example", "that", "too"}
    titles = {
        key: set(re.findall(r"[a-z]+", f"{key} {entry['title'].lower()}")) for key, entry in lookup("examples").items()
    }
    found = [key for key, title in titles.items() if words & title]
    found += [
        key for place, key in enumerate(titles, 1) if place in [q.amount for q in request.sentence.numbers.values()]
    ]
    return (commands.New(found[0]),) if len(found) == 1 else (commands.Show("examples"),)


def bind_saved(request: Request) -> Reading:
    found = pattern("saved_study").search(request.typed.lower())
    if not found:
        return (commands.Saved("list"),)
    which = pattern("the_latest").sub("", found["which"] or found["first"] or found["title"] or "").strip(" \"'.?")
    if found["delete"]:
        return (commands.Saved("delete", which),) if which else (commands.Saved("list"),)
    return (commands.Saved("open", which),)
