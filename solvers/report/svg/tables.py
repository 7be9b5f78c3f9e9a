"""Tables, and lines of text."""

from __future__ import annotations

from itertools import accumulate

from modeling.views.drawings import Lines, Table
from solvers.report.svg.canvas import CHANGED, PAPER, RING, RULE, UNDER_RING, Canvas, monospace_width, text_width

_ROW, _LINE = 30, 24


def draw_table(canvas: Canvas, table: Table) -> None:
    widths = [max(text_width(name, bold=True) + 12, 40) for name in table.columns]
    for marks in table.cells:
        widths = [max(old, text_width(m.text, bold=m.bold) + 14) for old, m in zip(widths, marks, strict=True)]
    lefts = list(accumulate(widths, initial=0.0))
    for name, left, width in zip(table.columns, lefts, widths, strict=False):
        canvas.text(name, left + width / 2, -_ROW / 2, bold=True)
    for row, (name, marks) in enumerate(zip(table.rows, table.cells, strict=True)):
        canvas.text(name, -10, (row + 0.5) * _ROW, anchor="end", bold=True)
        for column, (mark, left, width) in enumerate(zip(marks, lefts, widths, strict=False)):
            canvas.rect(left, row * _ROW, width, _ROW, fill=mark.colour.rgb if mark.colour else PAPER, stroke=RULE)
            if (row, column) in table.changed:
                box = left + 3, row * _ROW + 3, width - 6, _ROW - 6
                if mark.colour:
                    canvas.rect(*box, **UNDER_RING)
                canvas.rect(*box, data_changed=f"{row},{column}", **(RING if mark.colour else RING | CHANGED))
            canvas.label(mark, left + width / 2, (row + 0.5) * _ROW)
            canvas.target((row, column), "rect", x=left, y=row * _ROW, width=width, height=_ROW)


def draw_lines(canvas: Canvas, text: Lines) -> None:
    width = max(map(monospace_width, text.lines), default=0) + 8
    canvas.cover(0, 0, width, _LINE * len(text.lines))
    for at, line in enumerate(text.lines):
        if at in text.changed and len(text.changed) < len(text.lines):
            canvas.rect(0, at * _LINE + 1, width, _LINE - 2, rx=4, **CHANGED)
        canvas.text(line, 4, (at + 0.5) * _LINE, anchor="start", font_family="monospace", style="white-space:pre")
