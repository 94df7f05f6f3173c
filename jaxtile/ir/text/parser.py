"""Reads MLIR text. The grammar and the readers of ops are in `reading`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from lark import Lark, UnexpectedInput

from jaxtile.errors import ParseError
from jaxtile.ir.checks.verifier import verify
from jaxtile.ir.function import Module
from jaxtile.ir.text.reading import control_ops, plain_ops, structured_ops  # noqa: F401 (they register)
from jaxtile.ir.text.reading.reader import Reader, symbol_name
from jaxtile.ir.text.reading.source import Node, Source

_WORD = re.compile(r"[%@#!^]?[\w$.]{1,60}|->|\S")
_MOST_CHOICES = 6  # that a message lists
_TERMINALS = {
    "VALUE": "a value",
    "NAME": "a name",
    "NUMBER": "a number",
    "DIGITS": "a number",
    "EXTENT": "a number",
    "SHAPE": "a shape",
    "SYMBOL": "a function's name",
    "STRING": "a string",
    "HASH": "an alias",
    "BANG": "a type alias",
}


def parse_module(text: str, file: str) -> Module:
    source = Source(text, file)
    source.check_brackets()
    try:
        tree = _parser().parse(source.text)
    except UnexpectedInput as error:
        raise _syntax_error(source, error) from None
    functions: dict[str, Node] = {}
    for item in _items(tree):
        name = item.children[0]
        if item.data == "alias":
            # Texts that were printed apart and joined repeat their aliases.
            if source.aliases.setdefault(str(name), item.children[1]) != item.children[1]:
                raise source.error(name, f"{name} is already defined")
        elif functions.setdefault(symbol_name(name), item) is not item:
            raise source.error(name, f"{name} is already defined")
    reader = Reader(source, functions)
    defined = (name for name, node in functions.items() if node.children[-2] is not None)
    module = Module(tuple(map(reader.function, defined)))
    verify(module)
    return module


@cache
def _parser() -> Lark:
    return Lark.open("reading/mlir.lark", rel_to=__file__, parser="lalr", propagate_positions=True)


def _items(node: Node) -> Iterator[Node]:
    """The aliases and functions, in whatever modules."""
    for child in node.children:
        if getattr(child, "data", None) == "module":
            yield from _items(child)
        elif getattr(child, "data", None) in ("alias", "function"):
            yield child


def _syntax_error(source: Source, error: UnexpectedInput) -> ParseError:
    if getattr(getattr(error, "token", None), "type", None) == "$END":
        return source.error_at(len(source.text.rstrip()), "the text ends too soon")
    offset = error.pos_in_stream or 0
    word = match[0] if (match := _WORD.match(source.text, offset)) else ""
    expected = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
    if "SCALAR_OP" in expected and re.fullmatch(r"[a-z]\w*\.[\w.]+", word):
        return source.error_at(offset, f"unknown op {word}")
    choices = sorted({_describe(name) for name in expected} - {""})
    hint = f"; expected {' or '.join(choices)}" if 0 < len(choices) <= _MOST_CHOICES else ""
    return source.error_at(offset, f"unexpected {word!r}{hint}")


def _describe(terminal: str) -> str:
    if terminal in _TERMINALS or terminal == "$END":
        return _TERMINALS.get(terminal, "")
    pattern = _parser().get_terminal(terminal).pattern
    return repr(pattern.value) if pattern.type == "str" else ""
