"""A titled white sheet to draw on."""

from emplot.output.export.xml import Element, add, root

WIDTH = 960
MARGIN = 24
INK, MUTED, RULE = "#1d1f24", "#62656c", "#dedcd5"


def canvas(title: str, caption: str, height: float) -> Element:
    size = {"width": WIDTH, "height": round(height), "viewBox": f"0 0 {WIDTH} {round(height)}"}
    font = {"font_family": "Helvetica, Arial, sans-serif", "font_size": 12, "fill": INK}
    sheet = root("http://www.w3.org/2000/svg", "svg", **size, **font)
    add(sheet, "title", title)
    add(sheet, "rect", width="100%", height="100%", fill="white")
    add(sheet, "text", shortened(title, 90), x=MARGIN, y=34, font_size=18, font_family="Georgia, serif")
    add(sheet, "text", caption, x=MARGIN, y=54, fill=MUTED)
    return sheet


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
