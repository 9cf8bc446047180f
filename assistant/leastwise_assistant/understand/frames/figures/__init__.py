"""Figures and tests, their working, and practice with them. Each figure is a slot value, named in prompts/figures."""

from leastwise_assistant.understand.frames.figures import answers, follow_ups, practice, summaries, working

__all__ = ["answers", "follow_ups", "practice", "summaries", "working"]
