import gc
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

# As the command itself does, before numpy loads: the matrices are tiny.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Imports make many objects and no garbage.
_USUAL_THRESHOLDS = gc.get_threshold()
gc.set_threshold(100_000)
# Without bytecode, each process that a test starts would compile every module again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# Seeded and quick by default. HYPOTHESIS_PROFILE=long searches further, from a new seed each time.
settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=4000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_xdist_auto_num_workers(config):
    """A few named tests finish sooner in one process."""
    return 0 if config.args_source == config.ArgsSource.ARGS else None


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_setup():
    gc.set_threshold(*_USUAL_THRESHOLDS)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the real studies, or finds a language model turned on."""
    monkeypatch.setenv("LEASTWISE_HOME", str(tmp_path / "home"))
    for name in ("LEASTWISE_LLM", "LEASTWISE_LLM_URL", "LEASTWISE_LLM_KEY", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def conversation():
    from leastwise_assistant.conversation import Conversation

    started = Conversation()
    started.start()
    return started
