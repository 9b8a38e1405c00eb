"""Building XML in which any text from a book is safe."""

import re
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML 1.0 cannot even escape these.


def xml_safe(text: str) -> str:
    return _FORBIDDEN.sub(" ", text)


def xml_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else xml_safe(str(value))


def root(namespace: str, tag: str, **attributes: object) -> Element:
    return etree.Element(f"{{{namespace}}}{tag}", _xml_attributes(attributes), nsmap={None: namespace})  # type: ignore[dict-item,unused-ignore]


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A child in its parent's namespace. `font_size` becomes `font-size`, and `for_` becomes `for`."""
    child = etree.SubElement(parent, parent.tag.partition("}")[0] + "}" + tag, _xml_attributes(attributes))
    child.text = text and xml_safe(text)
    return child


def document(element: Element) -> str:
    return str(etree.tostring(element, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode())


def _xml_attributes(attributes: dict[str, object]) -> dict[str, str]:
    return {
        key.rstrip("_").replace("_", "-"): xml_value(value) for key, value in attributes.items() if value is not None
    }
