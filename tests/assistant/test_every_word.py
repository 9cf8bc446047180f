"""Everything that bears on the answer is used or named."""

import random
import time
from functools import partial

import pytest

from fingerprint import fingerprint, fingerprint_of_scripts
from leastwise_assistant.commands import Context
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.understand import understand
from leastwise_assistant.understand.hearing.network import network
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.text.patterns import compiled
from leastwise_prompts import learnt, lookup
from support import contents, replies_to, said, score_from_hours

TABLE = "hours,score,sleep\n1,52,8\n2,55,6\n3,64,7\n4,63,9\n6,74,5\n7,73,7\n9,86,6\n10,85,8"
QUESTIONS = [
    "predict the score at 5 hours",
    "when does the score reach 90",
    "what is the slope",
    "show me the plot",
    "can I trust this",
    "show the residual plot",
    "which curve fits best",
    "show the data",
    "predict from 2 to 6 hours",
    "show the steps",
]
CHANGES = ["remove row 2", "add 8, 80", "change row 3 to 61", "use a quadratic", "set the confidence level to 90%"]
ADDED = [
    "with 37 tutors",
    "and sleep",
    "using ridge regression",
    "by bootstrapping",
    "for the girls only",
    "if it rains",
    "without row 4",
    "for the first 5 rows",
    "in euros",
]
studied, replies = partial(score_from_hours, TABLE), partial(replies_to, TABLE)


def answers(*turns):
    """What was answered. A change is followed by the new fit once, at the end of its message."""
    blocks = [block for reply in turns for block in reply.blocks]
    return [(block.kind, block.text()) for block in blocks if not block.text().startswith("The fit is now")]


PAIRS = [(a, b) for a in QUESTIONS + CHANGES for b in QUESTIONS if a != b]
PAIRS += [(a, b) for a in QUESTIONS for b in CHANGES]


@pytest.mark.parametrize(("first", "second"), random.Random(1).sample(PAIRS, 60))
def test_two_requests_do_what_one_and_then_the_other_would(first, second):
    joint = random.Random(first + second).choice([" and ", ", then ", ". ", "; also ", " and then "])
    (together,), apart = replies(first + joint + second), replies(first, second)
    assert answers(together) == answers(*apart)
    assert contents(together.study) == contents(apart[-1].study)


@pytest.mark.parametrize("added", ADDED)
@pytest.mark.parametrize("question", QUESTIONS[:7])
def test_an_added_number_column_term_or_restriction_changes_the_reading_or_is_reported(question, added):
    (plain,), (fuller,) = replies(question), replies(f"{question} {added}")
    assert answers(fuller) != answers(plain)
    assert contents(fuller.study)[0] == contents(studied())[0]


@pytest.mark.parametrize("opening", ["what is", "find", "predict", "estimate", "how far off is", "calculate"])
@pytest.mark.parametrize(
    "rest",
    ["3 to 12", "the residual for 5 hours and a score of 71", "64 to 66", "row 3", "one who put in 5 hours and got 71"],
)
def test_no_question_changes_the_rows(opening, rest):
    conversation = Conversation(study=studied())
    conversation.context = Context(entering=False, last_row=7)
    for text in (f"{opening} {rest}", "yes"):
        assert contents(conversation.hear(text).study)[0] == contents(studied())[0]


@pytest.mark.parametrize("form", ["(b) {}", "Q4. {}", "2) {} [3 marks]", "iii. {} (2 pts)", "Part c: {}"])
@pytest.mark.parametrize("text", [*QUESTIONS[:4], CHANGES[0]])
def test_a_label_or_a_count_of_marks_changes_nothing(form, text):
    (plain,), (labelled,) = replies(text), replies(form.format(text))
    assert answers(labelled)[1:] == answers(plain)


def test_what_cannot_be_answered_comes_first_under_its_label_and_the_other_parts_follow():
    (reply,) = replies("(a) Predict the score at 5 hours. (b) Fit a ridge regression. (c) Remove row 40. (d) Plot it.")
    assert [block.kind for block in reply.blocks] == ["unanswered", "text", "estimates", "text", "plot"]
    assert '(b) I do not have that method ("ridge regression").' in said(reply)
    assert "(c) There is no row 40" in said(reply)


def test_another_model_is_offered_and_not_given():
    (reply,) = replies("predict the score at 5 hours with a neural network")
    assert [block.kind for block in reply.blocks] == ["unanswered", "question"]


@pytest.mark.parametrize("word", ["steep", "friction", "poison", "medication", "neutral", "factory"])
def test_a_real_word_is_not_taken_for_a_slip(word):
    assert word in tag(f"what about the {word}", studied()).wording.words


def test_a_quotation_keeps_the_spelling_that_was_typed():
    (reply,) = replies("Pls predict the score at five hours if Zoë isn't VACCINATED")
    assert reply.blocks[0].data["unused"] == ["if Zoë isn't VACCINATED"]


def test_the_parts_after_a_question_wait_for_its_answer():
    asked, answered = replies("remove everything above 8 hours and predict at 5 hours", "yes")
    assert [block.kind for block in asked.blocks] == ["question"]
    assert answered.study.size == 6
    assert "estimates" in [block.kind for block in answered.blocks]


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("please fit score ~ hours * log(sleep) for me", "formula", "score ~ hours * log(sleep)"),
        ("try y = a(1 - e^(-bx)) and plot it", "formula", "y = a(1 - e^(-bx))"),
        ("use rows where sleep >= 7 and hours != 3, please", "filter", "sleep >= 7 and hours != 3"),
    ],
)
def test_a_typed_formula_or_filter_is_one_span(text, kind, value):
    assert [span.value for span in tag(text, studied()).of_kind(kind)] == [value]


def test_the_weights_were_learnt_with_these_features():
    assert learnt()["fingerprint"] == fingerprint(), "run training/learn.py"
    assert network().fingerprint == fingerprint_of_scripts(), "run training/learn_hearing.py"


def sources():
    cues = [cue for intent in lookup("lexicon.cues").values() for cue in intent.values()]
    roles = [rule for rules in lookup("lexicon.roles").values() for _, rule, _ in rules]
    restrictions = [rule["pattern"] for rule in lookup("lexicon.restrictions").values()]
    return [*lookup("lexicon.patterns").values(), *cues, *roles, *restrictions]


def test_no_pattern_is_long():
    entries = [*sources(), *lookup("lexicon.classes").values()]
    lines = [line for entry in entries for line in ([entry] if isinstance(entry, str) else entry)]
    assert [line for line in lines if len(line) > 140] == []


REPEATED = ["- ", ", ", "NUM ", "NUM , ", "the ", "no , ", "WORD ", "if WORD ", "VAR and ", "a", "1 ", "( ", "not NUM "]


@pytest.mark.parametrize("piece", REPEATED)
def test_no_pattern_is_slow_on_the_longest_request_of_one_repeated_piece(piece):
    text = piece * (600 // len(piece)) + "~"
    for source in map(compiled, sources()):
        started = time.process_time()
        source.search(text)
        assert time.process_time() - started < 0.1, source.pattern[:200]


@pytest.mark.parametrize(
    "piece", ["- ", "-\t", "- x ", "y = ", "1, ", "(a) ", "r = ", "plot it and ", "at 5, what? ", "1\n", "1,1 ", "a\n"]
)
@pytest.mark.parametrize("count", [40, 300])
def test_no_reader_is_slow_on_repetitive_input(piece, count):
    started = time.process_time()
    understand(piece * count + "= ?", studied(), Context(entering=False))
    assert time.process_time() - started < 3
