"""What is said beside a result: its findings, and how its table was read."""

from collections.abc import Iterable

from leastwise.data.table import Table, names
from leastwise.document.parts import Notice
from leastwise.infer.findings import Finding, strongest_first
from leastwise.render.voice import Voice
from leastwise_prompts import say


def worded(findings: Iterable[Finding], voice: Voice) -> list[Notice]:
    """Strongest first, and each said once."""
    messages = {voice.message(finding): finding for finding in strongest_first(findings)}
    return [Notice(code=f.code, severity=f.severity, message=text, rows=list(f.rows)) for text, f in messages.items()]


def reading_notes(table: Table) -> list[str]:
    return [say(f"sentences.reading.{key}", **facts) for key, facts in table.notes]


def describe_reading(table: Table) -> list[str]:
    return [say("sentences.reading.read", rows=table.size, columns=names(table.columns)), *reading_notes(table)]
