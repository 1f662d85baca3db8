"""Ask a server that speaks OpenAI's protocol."""

import json
import os
import time
from functools import partial
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from sktopic._utils.extras import import_extra
from sktopic.inspection._llm.replies import UnusableReplyError

_OPENAI = "https://api.openai.com/v1"
_MOST_BYTES = 2**20
_HEADERS = {
    "Accept": "application/json",
    "Content-Type": "application/json",
    "User-Agent": "sktopic",
}
#: The client reads this back from its own request.
_STREAMING_MARK = "x-stainless-raw-response"
_LOCAL_DOMAINS = ".localhost", ".local", ".internal", ".lan", ".home.arpa"


class ChatNamer:
    """A ``namer`` for :func:`name_topics`, on any server with OpenAI's chat protocol.

    Prompts go to the server that you name and to no other: there is no default one, and
    redirects are not followed. A proxy is used only for HTTPS to a public server. The
    headers that ``OPENAI_CUSTOM_HEADERS``, ``OPENAI_ORG_ID`` and the like set go only
    to OpenAI's server. It needs ``pip install 'sktopic[chat]'``.

    Parameters
    ----------
    model : str
        The model's name on that server.
    base_url : str, default=None
        Such as "http://localhost:11434/v1" for Ollama, or "https://api.openai.com/v1".
        None takes the environment variable ``OPENAI_BASE_URL``.
    api_key : str, default=None
        None takes ``OPENAI_API_KEY``, but only for OpenAI's own server or that of
        ``OPENAI_BASE_URL``.
    timeout : float, default=60.0
        Seconds to wait for a reply.
    max_retries : int, default=2
        How often to try again after a time-out or an error of the server.
    **options
        Passed with each request, such as ``temperature=0`` or ``max_tokens=200``.
        ``extra_headers`` gives any server headers of your own.

    Examples
    --------
    >>> from sktopic.inspection import ChatNamer, name_topics
    >>> namer = ChatNamer("llama3.2", "http://localhost:11434/v1", temperature=0)
    >>> edited = name_topics(model, texts, namer)  # doctest: +SKIP
    """

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 60.0,
        max_retries: int = 2,
        **options: Any,
    ) -> None:
        openai, configured = (
            import_extra("openai", "chat"),
            os.getenv("OPENAI_BASE_URL"),
        )
        self.model, self.base_url, self.timeout = model, base_url or configured, timeout
        address = urlsplit(self.base_url or "")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError(
                f"base_url is {self.base_url!r}, but must name the server that gets "
                f"excerpts of your documents. Pass {_OPENAI!r} for OpenAI's, or a "
                "local one such as 'http://localhost:11434/v1'."
            )
        is_openai = address[:2] == urlsplit(_OPENAI)[:2]
        if api_key is None and (is_openai or self.base_url == configured):
            api_key = os.getenv("OPENAI_API_KEY")
        api_key = api_key or "none"  # The client demands one; local servers do not.
        settings: dict[str, Any] = {"follow_redirects": False}
        # A proxy reads all that is not encrypted, and has no business in a local call.
        if address.scheme == "http" or _is_local(address.hostname):
            settings["mounts"] = dict.fromkeys(["all://", "http://", "https://"])
        if not is_openai:
            own = {"Authorization": f"Bearer {api_key}"}
            headers = {**_HEADERS, **own, **(options.get("extra_headers") or {})}
            settings["event_hooks"] = {"request": [partial(_send_only, headers)]}
        self._client = openai.OpenAI(
            base_url=self.base_url,
            api_key=api_key,
            timeout=timeout,
            max_retries=max_retries,
            http_client=openai.DefaultHttpxClient(**settings),
        )
        # No limit on tokens is added: servers differ in its name, and a model's
        # reasoning would use it up. The time-out bounds a reply.
        self.options = options

    def __repr__(self) -> str:
        return f"ChatNamer({self.model!r}, {self.base_url!r})"

    def __call__(self, prompt: str) -> str:
        """Return the model's reply to a prompt."""
        create, body = self._client.chat.completions.with_streaming_response.create, b""
        messages = [{"role": "user", "content": prompt}]
        with create(model=self.model, messages=messages, **self.options) as response:
            # The client's time-out is for each read, so a reply could trickle for ever.
            deadline = time.monotonic() + self.timeout
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                    raise TimeoutError("the reply is endless")
        try:
            choice = json.loads(body)["choices"][0]
            message, reason = dict(choice["message"]), choice.get("finish_reason")
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(
                f"{self.base_url} did not answer in OpenAI's protocol. Check base_url, "
                "which usually ends in /v1."
            ) from error
        if message.get("refusal") or reason == "content_filter":
            raise UnusableReplyError("the model refused")
        if reason == "length":
            # This counts as an error, since it would recur for every topic.
            raise ValueError("the reply is endless, or max_tokens is too low")
        return _text_of(message.get("content") or "")


def _text_of(content: Any) -> Any:
    """Join the texts among a message's parts, which can also hold its reasoning."""
    if not isinstance(content, list):
        return content
    parts = (p if isinstance(p, dict) else {"text": p} for p in content)
    shown = (p for p in parts if p.get("type", "text") in ("text", "output_text"))
    return "".join(p["text"] for p in shown if isinstance(p.get("text"), str))


def _is_local(host: str) -> bool:
    """Tell whether a host is this machine, or on its own network."""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in (name := host.rstrip(".")) or name.endswith(_LOCAL_DOMAINS)


def _send_only(headers: dict[str, Any], request: Any) -> None:
    """Replace a request's headers, to which the client adds OpenAI's from anywhere."""
    for name in set(request.headers) - {_STREAMING_MARK}:
        del request.headers[name]
    request.headers["Host"] = request.url.netloc.decode()
    request.headers["Content-Length"] = str(len(request.content))
    for name, value in headers.items():
        if isinstance(value, str):  # Or else it is the client's mark for "omit".
            request.headers[name] = value
