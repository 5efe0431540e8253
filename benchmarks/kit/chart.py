"""A bar chart as SVG."""

from collections.abc import Mapping
from html import escape

# Group, then bar, to value.
Groups = Mapping[str, Mapping[str, float]]

WIDTH = 720
MARGIN = 20
BARS_LEFT = 110
LONGEST_BAR = 520
ROW = 22
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #24292f }
.title { font-size: 16px; font-weight: 600 }
.group { font-weight: 600 }
.name { text-anchor: end }
.ours { fill: #1f6feb }
.peer { fill: #afb8c1 }
"""


def _text(x: float, y: float, role: str, content: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{role}">{escape(content)}</text>'


def _bar(y: int, name: str, value: float, length: float) -> list[str]:
    role = "ours" if name.startswith("sitemapper") else "peer"
    return [
        _text(BARS_LEFT - 8, y, "name", name),
        f'<rect x="{BARS_LEFT}" y="{y - 13}" width="{length:.1f}" height="16" class="{role}"/>',
        _text(BARS_LEFT + length + 6, y, "value", f"{value:,.0f}"),
    ]


def bar_chart(title: str, groups: Groups) -> str:
    """All groups share one linear scale that starts at zero."""
    largest = max(value for bars in groups.values() for value in bars.values())
    y = MARGIN + ROW // 2
    shapes = [_text(MARGIN, y, "title", title)]
    for group, bars in groups.items():
        y += ROW + ROW // 2
        shapes.append(_text(MARGIN, y, "group", group))
        for name, value in bars.items():
            y += ROW
            shapes += _bar(y, name, value, value / largest * LONGEST_BAR)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + MARGIN}">',
        f"<title>{escape(title)}</title><style>{STYLE}</style>",
        '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])
