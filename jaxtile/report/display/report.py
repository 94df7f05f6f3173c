"""The base of every report. It imports rich only once something is drawn."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from jaxtile.report.display.document import Block


class Report:
    """A report, which draws its blocks wherever it is printed or displayed."""

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def text(self) -> str:
        """Returns plain text, at most 80 columns wide."""
        from jaxtile.report.display import terminal

        return terminal.to_text(self.blocks(), colour=False)

    def html(self) -> str:
        """Returns an HTML fragment that needs no other file."""
        from jaxtile.report.display import html

        return html.to_html(self.blocks())

    def __str__(self) -> str:
        """Returns the text, in colour if standard output is a terminal."""
        from jaxtile.report.display import terminal

        return terminal.to_text(self.blocks(), colour=True)

    def __repr__(self) -> str:
        return self.text()

    def __rich__(self) -> Any:
        from jaxtile.report.display import terminal

        return terminal.to_renderable(self.blocks())

    def _repr_html_(self) -> str:
        return self.html()
