"""What the network hears, and the bounds on what comes of it."""

from functools import partial

import numpy as np
import pytest

from leastwise_assistant.commands import Context
from leastwise_assistant.understand.gate.second_opinion import called_for
from leastwise_assistant.understand.hearing.network import Network, Word, network
from leastwise_assistant.understand.reading.asides import without_asides
from leastwise_assistant.understand.spans.clause import clause_of
from leastwise_prompts import lookup
from support import replies_to, said, score_from_hours

TABLE = "hours,score,sleep,form\n1,52,8,A\n2,55,6,B\n3,64,7,A\n4,63,9,B\n6,74,5,A\n7,73,7,B\n9,86,6,A\n10,85,8,B"
studied, replies = partial(score_from_hours, TABLE), partial(replies_to, TABLE)


def kinds_of(reply):
    return [block.kind for block in reply.blocks]


@pytest.fixture
def hearing(monkeypatch):
    """Sets the log odds that some words give to some outputs, as {word: {output: odds}}; "*" is any word."""

    def set_odds(odds):
        def scores(self, words):
            given = (odds.get("*", {}) | odds.get(word.text, {}) for word in words)
            return np.array([[own.get(output, -30) for output in self.outputs] for own in given], np.float32)

        monkeypatch.setattr(Network, "scores", scores)

    return set_odds


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("what mark should someone get after 5 hours?", {"predict"}),
        ("how long must I work to get 80, and can I see the graph?", {"solve", "plot"}),
        ("keep to the pupils of form A", {"where"}),
        ("lovely weather today", set()),
    ],
)
def test_it_hears_the_kinds_of_thing_that_are_asked_for(text, kinds):
    assert called_for(clause_of(text, studied(), Context(entering=False))) == kinds


def test_every_kind_that_the_lexicon_lists_is_one_that_is_heard():
    tables = (lookup(f"lexicon.kinds.{name}").values() for name in ("answered_by", "also_given_by"))
    listed = {kind for table in tables for kinds in table for kind in kinds}
    assert listed | set(lookup("lexicon.kinds.bearing_on_the_rest")) <= network().kinds


@pytest.mark.parametrize("texts", [["数据", "🙂", ""], ["x" * 500], ["word"] * 400], ids=["strange", "long", "many"])
def test_any_words_get_one_finite_score_each_for_every_output(texts):
    scores = network().scores([Word(text, frozenset({"a sign that was never learnt"})) for text in texts])
    assert scores.shape == (len(texts), len(network().outputs))
    assert np.isfinite(scores).all()


def test_a_word_in_doubt_is_asked_about_until_the_person_vouches_for_it(hearing):
    hearing({"tally": {"unknown": 0}, "5": {"predict": 9, "given.x": 9}})
    question = "what is the tally at 5 hours"
    asked, refused, asked_again, agreed, repeated = replies(question, "no", question, "yes", question)
    assert kinds_of(asked) == ["question"]
    assert 'whether "tally" makes this another question. Shall I predict score for 5 hours?' in said(asked)
    assert said(asked_again) == said(asked)
    assert "estimates" not in kinds_of(refused)
    assert agreed.blocks[0].kind == repeated.blocks[0].kind == "estimates"


@pytest.mark.parametrize(
    "text", ["show me the plot", "leave out row 3", "sleep >= 7", "to 2 decimal places", "save it as plot.png"]
)
def test_no_weights_can_make_an_aside_of_an_order_a_row_or_a_setting(hearing, text):
    hearing({"*": {"aside": 30}})
    assert without_asides(clause_of(f"Good morning. {text}", studied(), Context())).typed == text


@pytest.mark.parametrize(
    "odds", [{"plot": 9}, {"figure.slope": 9, "where": 9}], ids=["uncalled for", "other rows are meant"]
)
def test_an_answer_that_the_words_do_not_call_for_is_offered_and_not_given(hearing, odds):
    hearing({"slope": odds})
    offered, given = replies("the slope, old bean", "a")
    assert "Slope = " not in said(offered)
    assert "a) give the slope" in said(offered)
    assert "Slope = 3.801" in said(given)


def test_no_weights_can_withhold_a_request_whose_every_word_is_used(hearing):
    hearing({"*": {"where": 9}})
    (reply,) = replies("what is the slope?")
    assert "Slope = 3.801" in said(reply)


def test_an_offer_says_which_rows_it_would_use(hearing):
    hearing({"slope": {"plot": 9}})
    (reply,) = replies("the slope for form A only, old bean")
    assert "give the slope, from the rows where form = A" in said(reply)
