import re

import pytest

from leastwise_prompts import lookup, reworded

PERSONAL = re.compile(r"\b(?:I|me|my|[Yy]ou|[Yy]our|[Yy]ours)\b|\?|[Ss]ay \"")
# What a report can quote, less the branches that only a conversation uses.
QUOTED = ("findings", "sentences", "report", "derivation", "yes_no", "seasonal")
NEVER_QUOTED = re.compile(r"\.(?:compare|reading|trust|known\w*|cannot|\w*unknown\w*|new_rows|why)(?:\.|$)")


def sentences(key):
    entry = lookup(key)
    if isinstance(entry, dict):
        return {inner: text for name in entry for inner, text in sentences(f"{key}.{name}").items()}
    return {key: entry} if isinstance(entry, str) else {}


@pytest.mark.parametrize("subject", QUOTED)
def test_no_sentence_of_a_report_speaks_to_the_person(subject):
    with reworded("third_person"):
        personal = {key: text for key, text in sentences(subject).items() if PERSONAL.search(text)}
    assert {key: text for key, text in personal.items() if not NEVER_QUOTED.search(key)} == {}


def test_the_rewording_ends_with_its_block():
    with reworded("third_person"):
        assert "I left" not in lookup("findings.rows_skipped.one")
    assert "I left" in lookup("findings.rows_skipped.one")
