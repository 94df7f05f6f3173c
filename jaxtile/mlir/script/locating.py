"""Separates a file's transform script from the functions that it transforms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jaxtile.mlir.reading.source import Source

_TOKEN = re.compile(
    r'//.*|(?P<op>"transform\.[\w.]+"(?=\s*\()|transform\.[\w.]+)|"(?:[^"\\\n]++|\\.)*+"|->'
    r"|(?P<alias>[#!][\w$.-]+(?=\s*=))|[%@#!^]?[\w$.]+|(?P<open>[(\[{<])|(?P<close>[)\]}>])|\n"
)
_NAME = re.compile(r"\s*(?:(?:private|public|nested)\s+)?@([\w$.-]+)")
_ALIAS = re.compile(r"[#!][\w$.-]+")
_AFTER_ATTRIBUTE = re.compile(r"\s*[,}=]")
_MORE = re.compile(r"(?:\s|//.*)*+(?:\{|->|attributes\b)")
_SEQUENCE = "transform.named_sequence"


class Located(NamedTuple):
    """The places of a script's parts in the text."""

    sequences: dict[str, slice]
    aliases: list[slice]


def locate(source: Source) -> Located:
    text, found, depth = source.text, Located({}, []), 0
    tokens = _TOKEN.finditer(text)
    for token in tokens:
        depth += bool(token["open"]) - bool(token["close"])
        if token["alias"] and depth == 0:
            found.aliases.append(slice(token.start(), _end_of_alias(text, tokens)))
        elif token["op"] and not _AFTER_ATTRIBUTE.match(text, token.end()):
            if token[0] != _SEQUENCE or not (name := _NAME.match(text, token.end())):
                message = f"{token[0]} is not supported here; a script is a {_SEQUENCE} @name"
                raise source.error_at(token.start(), message)
            if name[1] in found.sequences:
                raise source.error_at(token.start(), f"@{name[1]} is already defined")
            found.sequences[name[1]] = slice(token.start(), _end_of_sequence(text, tokens))
    return found


def _outermost(tokens: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    """Yields the tokens after which no bracket is open."""
    depth = 0
    for token in tokens:
        depth += bool(token["open"]) - bool(token["close"])
        if depth <= 0:
            yield token


def _end_of_alias(text: str, tokens: Iterator[re.Match[str]]) -> int:
    has_begun = False
    for token in _outermost(tokens):
        if token[0] == "\n" and has_begun:
            return token.start()
        has_begun |= not token[0].startswith(("\n", "//"))
    return len(text)


def _end_of_sequence(text: str, tokens: Iterator[re.Match[str]]) -> int:
    """Returns where a sequence's body ends, or its signature if it is only declared."""
    ends = (token.end() for token in _outermost(tokens) if token["close"] or token[0][0] == "!")
    return next((end for end in ends if not _MORE.match(text, end)), len(text))


def only(text: str, parts: list[slice]) -> str:
    """Keeps `parts` of `text`, each on the line and column where it was."""
    edges = [0, *sorted(edge for part in parts for edge in (part.start, part.stop))]
    return without(text[: edges[-1]], [slice(*pair) for pair in zip(edges[::2], edges[1::2])])


def without(text: str, parts: Iterable[slice]) -> str:
    """Returns `text` with spaces in place of `parts`, which must be in order."""
    pieces, done = [], 0
    for part in parts:
        pieces += [text[done : part.start], re.sub(r"[^\n]", " ", text[part])]
        done = part.stop
    return "".join(pieces) + text[done:]


def with_script(printed: str, text: str, script: Located) -> str:
    """Joins the `printed` functions, the script in `text`, and the aliases that it uses."""
    lines = ["module attributes {transform.with_named_sequence} {"]
    lines += [*(f"  {text[sequence]}" for sequence in script.sequences.values()), "}"]
    for alias in (text[part] for part in reversed(script.aliases)):
        name = alias.partition("=")[0].strip()
        if any(name in _ALIAS.findall(line) for line in lines) and f"{name} = " not in printed:
            lines.insert(0, alias)
    return "\n".join([printed, *lines])
