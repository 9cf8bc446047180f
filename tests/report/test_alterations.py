from pathlib import Path

from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store
from support import CSV, talk


def alterations(conversation):
    return conversation.study.removed_rows, conversation.study.changed_cells


def test_removals_and_changes_are_counted_through_undo_and_saving_for_the_report():
    conversation = Conversation(Store())
    talk(conversation, CSV, "/remove 2", "/change 1 to 7, 100", "/remove 1", "/undo")
    assert alterations(conversation) == (1, 1)
    later = Conversation(Store())
    talk(later, "open my last study")
    assert alterations(later) == (1, 1)
    talk(later, "write a report without the derivation")
    assert "One other row was removed" in Path("report.html").read_text(encoding="utf-8")
