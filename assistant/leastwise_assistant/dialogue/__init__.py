"""Carries out commands: from a study and a command to a study and blocks. Importing a module registers its handlers."""

from leastwise_assistant.dialogue import answering, editing, exporting, loading, questions, starting, teaching

__all__ = ["answering", "editing", "exporting", "loading", "questions", "starting", "teaching"]
