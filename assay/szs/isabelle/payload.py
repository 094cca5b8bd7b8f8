"""The messages of a `use_theories` payload, given parsed, as JSON, or as the server's replies."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import NamedTuple, Union

from assay.core.diagnostics import AssayError, error
from assay.core.jsontext import decoding_json
from assay.core.text import decode

PayloadSource = Union[Mapping[str, object], str, bytes]

_LINE = re.compile(r"(\d{1,15})(?:\.0)?")  # Other tools store it as text, or with a point.
_REPLY = re.compile(r"^(FINISHED|FAILED|ERROR)\b[ \t]*", re.MULTILINE)


class Message(NamedTuple):
    kind: str
    text: str
    file: str | None
    line: int | None

    def is_from(self, suffix: str) -> bool:
        return self.file is not None and _ends_in(self.file, suffix)


class Payload(NamedTuple):
    messages: tuple[Message, ...] = ()  # Of every node, in order.
    errors: tuple[Message, ...] = ()  # Those that the payload lists and no node repeats.
    cut_short: bool = False  # A proof may have been announced, and not yet checked.
    failure: str | None = None  # The server's words, if the task itself failed.
    files: frozenset[str] = frozenset()  # Those of its nodes and messages.

    def covers(self, suffix: str) -> bool:
        return any(_ends_in(file, suffix) for file in self.files)


def _ends_in(file: str, suffix: str) -> bool:
    """Isabelle may name a file with no folder, and that still ends in `/Name.thy`."""
    return f"/{file}".replace("\\", "/").endswith(suffix.replace("\\", "/"))


def extract_isabelle_text(payload: PayloadSource) -> str:
    """The messages of every node of a payload, separated by newlines."""
    return "\n".join(message.text for message in read_payload(payload).messages)


def read_payload(source: PayloadSource, file: str = "payload") -> Payload:
    if isinstance(source, Mapping):
        return _from_json(source, file)
    text = source.removeprefix("\ufeff") if isinstance(source, str) else decode(source).text
    replies = list(_REPLY.finditer(text))
    if not replies:
        value = _parsed(text, 0, file, whole=True)
    else:
        # A transcript holds a FINISHED for starting and for stopping the session as well.
        tasks = [each for each in replies if each[1] != "FINISHED" or _has_nodes(text, each, file)]
        if len(tasks) > 1 and tasks[-1][1] == tasks[-2][1] == "FINISHED":
            cause = "this holds the replies to several use_theories tasks"
            raise error(file, "several-payloads", cause, "keep one in each file")
        last = (tasks or replies)[-1]
        if last[1] != "FINISHED":
            return Payload(failure=text[last.start() :].partition("\n")[0].strip())
        value = _parsed(text, last.end(), file)
    if not isinstance(value, dict) or not ("nodes" in value or value.get("kind") == "error"):
        raise _not_a_payload(file, "it has no list of nodes")
    return _from_json(value, file)


def _has_nodes(text: str, reply: re.Match[str], file: str) -> bool:
    value = _parsed(text, reply.end(), file) if text.startswith("{", reply.end()) else None
    return isinstance(value, dict) and "nodes" in value


def _parsed(text: str, start: int, file: str, whole: bool = False) -> object:
    remedy = "give the JSON of a use_theories task, or the server's FINISHED reply"
    with decoding_json(file, "bad-json", remedy):
        return json.loads(text) if whole else json.JSONDecoder().raw_decode(text, start)[0]


def _from_json(value: Mapping[str, object], file: str) -> Payload:
    if "nodes" not in value and value.get("kind") == "error":
        return Payload(failure=str(value.get("message", "FAILED")))
    nodes = _objects(value, "nodes", file)
    messages = [_message(each) for node in nodes for each in _objects(node, "messages", file)]
    listed = [_message(each)._replace(kind="error") for each in _objects(value, "errors", file)]
    known = set(messages)
    errors = tuple(each for each in listed if each not in known)
    explained = any(each.kind == "error" for each in messages + listed)
    troubles = ("canceled", "running") if explained else ("canceled", "running", "failed")
    states = [node["status"] for node in nodes if "status" in node]
    cut_short = any(isinstance(each, Mapping) and any(map(each.get, troubles)) for each in states)
    named = [node.get("node_name") for node in nodes] + [each.file for each in messages + listed]
    files = frozenset(each for each in named if isinstance(each, str))
    return Payload(tuple(messages), errors, cut_short, files=files)


def _objects(holder: Mapping[str, object], key: str, file: str) -> list[Mapping[str, object]]:
    items = holder.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, Mapping) for item in items):
        raise _not_a_payload(file, f"its {key} are not a list of objects")
    return items


def _message(value: Mapping[str, object]) -> Message:
    position = value.get("pos")
    place = position if isinstance(position, Mapping) else {}
    file, number = place.get("file"), _LINE.fullmatch(str(place.get("line")))
    return Message(
        str(value.get("kind") or "writeln"),
        str(value.get("message") or ""),
        file if isinstance(file, str) else None,
        int(number[1]) if number else None,
    )


def _not_a_payload(file: str, why: str) -> AssayError:
    cause = f"this is not a use_theories payload: {why}"
    return error(file, "not-a-payload", cause, "give the JSON that follows FINISHED")
