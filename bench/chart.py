"""Draws times as groups of horizontal bars, in SVG."""

from xml.sax.saxutils import escape

WIDTH = 720
LABEL_WIDTH = 250
FIGURE_WIDTH = 60
BAR = 18
GAP = 12
OURS, THEIRS = "#1f6fb2", "#9aa5b1"

Group = tuple[str, dict[str, float]]


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + BAR - 6}"{attributes}>{escape(words)}</text>'


def bars(title: str, groups: list[Group]) -> str:
    """The bars whose label begins with "starql" stand out."""
    longest = max(seconds for _, times in groups for seconds in times.values())
    scale = (WIDTH - LABEL_WIDTH - FIGURE_WIDTH) / longest
    shapes = [text(GAP, GAP, title, ' font-weight="bold"')]
    y = BAR + 2 * GAP
    for name, times in groups:
        shapes.append(text(GAP, y, name, ' font-family="monospace"'))
        for label, seconds in times.items():
            colour = OURS if label.startswith("starql") else THEIRS
            shapes += [
                text(LABEL_WIDTH - 6, y, label, ' text-anchor="end"'),
                f'<rect x="{LABEL_WIDTH}" y="{y}" width="{seconds * scale:.0f}" '
                f'height="{BAR - 3}" fill="{colour}"/>',
                text(LABEL_WIDTH + seconds * scale + 6, y, f"{seconds:.2f} s"),
            ]
            y += BAR
        y += GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y}" width="{WIDTH}" '
            'font-family="sans-serif" font-size="12">',
            f'<rect width="{WIDTH}" height="{y}" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
