"""Everything that a person can ask for, a module for each topic. A new topic is imported from its own module."""

from leastwise_assistant.commands.asking import Answered, Ask, AskCase, Show, ShowWithout, ViewName
from leastwise_assistant.commands.base import Command, Edit, Question, Reading, Setting, Tell, Wrapper
from leastwise_assistant.commands.choices import Choose, Confirm, Refuse, Unanswered, Unsure, Vouch
from leastwise_assistant.commands.context import Context
from leastwise_assistant.commands.editing import AddRows, AddValues, Change, Remove, Story
from leastwise_assistant.commands.parts import AtLevel, Part, Quietly, Rounded, Suppose, Then
from leastwise_assistant.commands.readings import deeds, mapped, wrapped
from leastwise_assistant.commands.reports import Export
from leastwise_assistant.commands.settings import (
    Name,
    Retitle,
    SetConfidence,
    SetLettering,
    SetLimit,
    Swap,
    UseColumns,
    UseModel,
)
from leastwise_assistant.commands.studies import Load, New, Quit, Saved, Undo
from leastwise_assistant.commands.teaching import Define, Derive, Guess, Quiz
from leastwise_assistant.study import Value

__all__ = [
    "AddRows",
    "AddValues",
    "Answered",
    "Ask",
    "AskCase",
    "AtLevel",
    "Change",
    "Choose",
    "Command",
    "Confirm",
    "Context",
    "Define",
    "Derive",
    "Edit",
    "Export",
    "Guess",
    "Load",
    "Name",
    "New",
    "Part",
    "Question",
    "Quietly",
    "Quit",
    "Quiz",
    "Reading",
    "Refuse",
    "Remove",
    "Retitle",
    "Rounded",
    "Saved",
    "SetConfidence",
    "SetLettering",
    "SetLimit",
    "Setting",
    "Show",
    "ShowWithout",
    "Story",
    "Suppose",
    "Swap",
    "Tell",
    "Then",
    "Unanswered",
    "Undo",
    "Unsure",
    "UseColumns",
    "UseModel",
    "Value",
    "ViewName",
    "Vouch",
    "Wrapper",
    "deeds",
    "mapped",
    "wrapped",
]
