"""Reaching a language model, so that the rows go to its server alone, and that server gets no other's secrets."""

import ipaddress
import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from leastwise.data.text import one_line
from leastwise.problems import LeastwiseError

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.models.openai import OpenAIChatModelSettings

_MOST_TOKENS = 2000
# Before any other colon stands a model's own name, as in llama3.2:3b and mistral:7b.
_PROVIDERS = ("ollama", "openai", "openai-chat", "anthropic", "google", "openrouter", "vllm", "lmstudio", "llamacpp")


def connect(name: str, url: str | None, key: str | None) -> "Model":
    try:
        import pydantic_ai
        import pydantic_ai.models.openai
    except ImportError:
        raise LeastwiseError("invalid_arguments", "llm_missing") from None
    pydantic_ai.BANNER_ENABLED = False
    try:
        # OpenAI's client serves many providers, and sends each the account and headers that it finds in OPENAI_*.
        is_openai = not url and name.startswith("openai")
        hidden = [variable for variable in os.environ if _is_openai_secret(variable) and not is_openai]
        with _environment(dict.fromkeys(hidden)):
            model = _model(name, url, key)
            if not _is_this_machine(_host(model.base_url)):
                return model
            with _environment({"no_proxy": "*"}):
                return _model(name, url, key)
    except (pydantic_ai.UserError, ValueError, ImportError) as error:
        why = one_line(str(error).split(". ")[0], 160)
        raise LeastwiseError("invalid_arguments", "llm_unusable", name=one_line(name), why=why) from None


def settings_for(model: "Model") -> "OpenAIChatModelSettings":
    from pydantic_ai.models.openai import OpenAIResponsesModel

    # OpenAI keeps what it is sent unless told not to. Servers that only copy its chat protocol may refuse the word.
    if isinstance(model, OpenAIResponsesModel) or _is_openais(_host(model.base_url)):
        return {"max_tokens": _MOST_TOKENS, "openai_store": False}
    return {"max_tokens": _MOST_TOKENS}


def _model(name: str, url: str | None, key: str | None) -> "Model":
    from pydantic_ai.models import infer_model
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    if not url:
        return infer_model(name)
    provider, _, rest = name.partition(":")
    # Other servers, such as Ollama, read max_tokens and ignore its newer name.
    profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=_is_openais(_host(url)))
    return OpenAIChatModel(
        rest if rest and provider.lower() in _PROVIDERS else name,
        provider=OpenAIProvider(base_url=url, api_key=key or "none"),
        profile=profile,
    )


@contextmanager
def _environment(changes: Mapping[str, str | None]) -> Iterator[None]:
    """The clients read the environment once, as they are made, and have no switch for leaving it unread."""
    before = {variable: os.environ.get(variable) for variable in changes}
    _set(changes)
    try:
        yield
    finally:
        _set(before)


def _set(values: Mapping[str, str | None]) -> None:
    for variable, value in values.items():
        if value is None:
            os.environ.pop(variable, None)
        else:
            os.environ[variable] = value


def _is_openai_secret(variable: str) -> bool:
    return variable.startswith("OPENAI_") and variable != "OPENAI_API_VERSION"  # which is Azure's setting


def _host(url: str | None) -> str:
    return (urlsplit(url or "").hostname or "").removesuffix(".")


def _is_openais(host: str) -> bool:
    return host.endswith((".openai.com", ".openai.azure.com"))


def _is_this_machine(host: str) -> bool:
    with suppress(OSError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # short forms, such as 127.1
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
