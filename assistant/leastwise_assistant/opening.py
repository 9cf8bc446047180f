"""How a conversation is to begin. Nothing heavy loads until it does."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leastwise_assistant.commands import Command
    from leastwise_assistant.conversation import Conversation
    from leastwise_assistant.llm.helper import Helper


@dataclass(frozen=True)
class Opening:
    file: Path | None = None
    resume: bool = False
    llm: str | None = None
    llm_url: str | None = None

    @property
    def is_plain(self) -> bool:
        """Whether it starts with the welcome and the first question, and nothing else."""
        return not (self.file or self.resume or self.llm)

    def helper(self) -> "Helper | None":
        from leastwise_assistant.llm.helper import Helper

        return Helper(self.llm, self.llm_url, os.environ.get("LEASTWISE_LLM_KEY")) if self.llm else None

    def begin(self) -> tuple["Conversation", list["Command"]]:
        from leastwise_assistant.commands import Load, Saved
        from leastwise_assistant.conversation import Conversation
        from leastwise_assistant.files import FileName

        conversation = Conversation(helper=self.helper())
        if self.file:
            return conversation, [Load(FileName(str(self.file)))]
        return conversation, [Saved("open")] if self.resume else []
