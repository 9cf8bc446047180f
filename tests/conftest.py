import os

import pytest
from hypothesis import HealthCheck, settings

from leastwise_assistant.conversation import Conversation

# Seeded and quick by default. HYPOTHESIS_PROFILE=long searches further, from a new seed each time.
settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=4000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the real studies, or finds a language model turned on."""
    monkeypatch.setenv("LEASTWISE_HOME", str(tmp_path / "home"))
    for name in ("LEASTWISE_LLM", "LEASTWISE_LLM_URL", "LEASTWISE_LLM_KEY", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def conversation():
    started = Conversation()
    started.start()
    return started
