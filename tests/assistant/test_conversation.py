import gc
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus import PHRASINGS, read
from homework import judge
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.paths import completions
from leastwise_assistant.saving import Store
from leastwise_assistant.understand.ranking.parses import parses
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_prompts import lookup
from measure import measure
from support import OUR_FAULT, contents, play, rows_of, said, talk

SCRIPTS = sorted((Path(__file__).parent / "conversations").glob("*.txt"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_whole_conversation(script, conversation):
    play(conversation, script.read_text(encoding="utf-8"))


@pytest.mark.parametrize("part", range(4))
def test_the_phrasings_are_understood_and_rarely_acted_on_wrongly(part):
    sample = list(read(PHRASINGS))[part::200]
    # These two labels also cover requests for single figures, which the measure tells apart.
    sample = [phrasing for phrasing in sample if phrasing.label not in ("statistics", "trust")]
    tally = Counter(verdict for _, verdict, _ in measure(sample))
    assert tally["right"] + tally["needless"] >= 0.85 * tally.total()
    assert tally["wrong"] <= 0.04 * tally.total()


@pytest.mark.parametrize(
    ("kind", "item", "verdict"),
    [
        ("questions", {"say": "what is the slope?", "numbers": [2.5]}, "right"),
        ("questions", {"say": "what is the slope?", "numbers": [2.6]}, "wrong"),
        ("questions", {"say": "what is the slope?", "numbers": [2.5], "places": 3}, "wrong"),
        ("questions", {"say": "fit a random forest", "numbers": [2.5]}, "missed"),
        ("beyond", {"say": "fit a random forest"}, "right"),
        ("beyond", {"say": "what is the slope?"}, "wrong"),
    ],
)
def test_the_measure_of_homework_tells_its_verdicts_apart(kind, item, verdict, conversation):
    study = {"x_name": "hours", "y_name": "score", "rows": [[1, 2], [2, 4], [3, 7]]}
    assert judge(conversation.store, kind, study, item) == verdict


@pytest.mark.parametrize("term", lookup("glossary"))
def test_every_term_is_explained_by_its_own_name(term, conversation):
    entry = lookup(f"glossary.{term}")
    meaning = lookup(f"figures.{entry['figure']}.definition") if "figure" in entry else entry["meaning"]
    for example in ("stores", "diet"):
        assert meaning in talk(conversation, f"/examples {example}", f"what does {entry['name']} mean?")


@pytest.mark.parametrize("name", lookup("commands"))
def test_every_slash_command_works_as_its_usage_shows(name, conversation):
    usage = lookup(f"commands.{name}").get("usage", "")
    example = {"open": "few.csv", "summary": "n=3 Σx=6 Σy=13 Σxy=31 Σx²=14"}.get(name, usage.strip("[]"))
    Path("few.csv").write_text("a,b\n1,2\n2,4\n3,7\n")
    needs_argument = usage[:1] not in ("", "[") and name not in ("predict", "solve")
    for stage in ("/new", "/examples salesmen"):
        bare = talk(conversation, stage, f"/{name}")
        assert not needs_argument or f"Use it like this: /{name} {usage}" in bare
        talk(conversation, stage)
        reply = conversation.hear(f"/{name} {example}")
        assert "did not follow" not in said(reply)
    assert "Use it like this" not in said(reply)
    assert "unanswered" not in [block.kind for block in reply.blocks]


def test_every_suggestion_is_understood(conversation):
    for setting in (["/new"], ["/examples houses"], ["/examples mileage"], ["/examples 1", "row 6 should be 1120"]):
        for phrase in [conversation.hear(text) for text in setting][-1].suggestions:
            assert "did not follow" not in talk(conversation, *setting, phrase)


def test_an_ambiguous_file_is_asked_about_and_a_dropped_path_is_taken(conversation, tmp_path):
    path = tmp_path / "my visits.csv"
    path.write_text("date,visits\n01/02/2024,10\n03/02/2024,14\n05/02/2024,19\n")
    for dropped in (f"'{path}'", str(path).replace(" ", "\\ "), path.as_uri(), "open my visits.csv"):
        assert "day first or the month first" in talk(conversation, dropped)
    assert "On 9 February 2024" in talk(conversation, "a", "what about 9 Feb 2024?")
    assert completions("open my v") == ["open my visits.csv"]


def test_a_file_is_replaced_only_after_a_yes(conversation):
    Path("fitted.csv").write_text("mine")
    talk(conversation, "/examples diet", "export the data", "no")
    assert Path("fitted.csv").read_text() == "mine"
    talk(conversation, "export the data", "yes")
    assert "fitted" in Path("fitted.csv").read_text()


def test_an_export_to_a_data_file_is_not_taken_for_opening_one(conversation):
    talk(conversation, "/examples diet", "/export one.csv", "export the data to two.csv")
    assert sorted(path.name for path in Path().glob("*.csv")) == ["one.csv", "two.csv"]


@pytest.mark.parametrize("piece", ["a", "1", "1 ", "(", "a_", "jan ", "what 1 and "])
@pytest.mark.parametrize("length", [590, 3900, 150_000, 2_000_000])
def test_a_very_long_line_changes_nothing_and_is_refused_past_the_limit(piece, length, conversation):
    talk(conversation, "/examples diet")
    before = conversation.study
    reply = conversation.hear(piece * (length // len(piece)) + "?")
    assert reply.study == before
    assert not {"fit", "estimates", "figures"} & {block.kind for block in reply.blocks}
    assert "too long" in said(reply) or length < 100_000


def test_escape_codes_are_not_passed_on(conversation):
    reply = talk(conversation, "\x1b]0;title\x07{x}\x1b[31m", "b\u202ec", "1, 2", "2, 5", "done")
    assert "bc = −1 + 3 × ]0;title{x}" in reply


def test_a_deep_history_keeps_only_what_changed(conversation):
    talk(conversation, "x,y\n" + "\n".join(f"{i},{i * 3 + i % 7}" for i in range(10_000)), "add 1, 2")
    held = []
    for row in range(1, 13):
        talk(conversation, f"change row {row} to {row}, 5")
        tracemalloc.start()  # once the first edit has loaded all that it needs
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[-6] < 10_000 * 16  # five edits take less than one copy of the rows
    talk(conversation, *["undo"] * 12)
    assert rows_of(conversation.study)[:3] == [[0, 0], [1, 4], [2, 8]]


WORDS = "add remove change row last the to should be at what when x y not and , ? 0 1 2 -3 2.5 1e100 1,000 Jan kg years"
WORDS += (
    " 2024-01-05 quadratic exponential predict from weight month can't below yes a b done swap steps r % / = \n $ half"
)
PHRASES = [
    "1, 2",
    "3 7",
    "5",
    "1,1\n2,\n4,9",
    "a,b,c\n1,2,3\n2,5,4\n4,1,9\n5,5,5",
    "done",
    "swap",
    "/new",
    "yes",
    "a",
    "b",
]
PHRASES += ["remove row 1", "row 2 should be 0.125", "/examples 2", "try a power law", "/compare", "/trust", "quiz me"]
PHRASES += [
    "y = 2x + 1",
    "at 1e99",
    "/solve 0",
    "/steps t",
    "/plot",
    "/data",
    "y can't go below 3",
    "call this study T",
]
TEXTS = st.one_of(
    st.sampled_from(PHRASES),
    st.lists(st.sampled_from(WORDS.split(" ")), max_size=9).map(" ".join),
    st.text(max_size=40),
)


@settings(max_examples=settings().max_examples // 2)
@given(
    st.sampled_from(["/new", "/examples diet", "/examples mileage", "/examples stores"]), st.lists(TEXTS, max_size=8)
)
def test_any_text_gets_a_reply_and_any_change_can_be_undone_redone_and_reopened(tmp_path_factory, opening, texts):
    store = Store(tmp_path_factory.mktemp("home"))
    conversation = Conversation(store)
    talk(conversation, opening)
    for text in texts:
        before = conversation.study
        first, *others = conversation.hear(text).blocks
        assert not any(OUR_FAULT in " ".join(block.text().split()) for block in (first, *others))
        after = conversation.study
        if before != after and not conversation.context.begun_rows and text.strip() not in ("undo", "redo", "back"):
            assert contents(conversation.hear("undo").study) == contents(before)
            assert contents(conversation.hear("redo").study) == contents(after)
        if conversation.study.size:
            reopened = Store(store.folder.parent).open(store.folder_name(conversation.study))
            assert (contents(reopened), reopened.asked) == (contents(conversation.study), conversation.study.asked)


def test_the_readings_of_a_sentence_stay_few_however_wide_the_table(conversation):
    names = [f"c{first}{second}" for first in "abcde" for second in "abcdefgh"]
    rows = [",".join(str((row * 7 + place**2) % 9 + 1) for place in range(len(names))) for row in range(60)]
    talk(conversation, "\n".join([",".join(names), *rows]))
    text = "maybe change 1 or 2 to 3 and 4, then 5 and the highest 6"
    clause = Clause(text, tag(text, conversation.study), conversation.study, conversation.context)
    assert 10 < len(list(parses(clause))) < 2000
