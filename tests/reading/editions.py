"""One small book, and the means to publish it in each format."""

import io
import textwrap
import zipfile
from collections.abc import Mapping, Sequence
from html import escape

Chapters = Sequence[tuple[str, Sequence[str]]]

TITLE, AUTHOR = "The Salt Road", "Edith Marlowe"
BOOK: Chapters = [
    (
        "Chapter I",
        [
            "Nora Pell had driven the salt cart for eleven years, and in all that time she had never been late at the "
            "bridge. On the morning of the fair she found the toll-keeper asleep, and a stranger in his chair.",
            "“You cannot cross today,” said the stranger. “The river has taken the middle arch—look for yourself.”",
            "She looked, and the arch was there. She said so, and the stranger’s face fell like a café awning in the "
            "rain, for he had told the same tale to six carters and every one of them had turned back.",
            "“Who paid you?” asked Nora.",
            "He would not say, but his eyes went up the hill to the house where the other salt merchant lived.",
        ],
    ),
    (
        "Chapter II",
        [
            "The market was full when she came down into the town, and there was no other salt in it but that of "
            "Mr. Hale, who had doubled his price since breakfast and was thinking of doubling it again.",
            "Nora sold hers at the old price. By noon the cart was empty, and the women were telling each other about "
            "the bridge, each of them a little louder than the last, until Mr. Hale put up his shutters.",
            "* * *",
            "That evening she went home by the same road. The toll-keeper was awake, and wanted his penny twice over.",
        ],
    ),
    (
        "Chapter III",
        [
            "In the winter the middle arch did fall, on a night when nobody was on it. The stranger came to the inn to "
            "say so, and was not believed by anyone there except Nora, who knew how he looked when he was lying.",
            "She took a lantern and stood in the road until morning, and the first cart that she stopped was that of "
            "Mr. Hale. He never thanked her, but he kept to the old price for as long as he lived.",
        ],
    ),
]
HEADINGS = [heading for heading, _ in BOOK]


def titles(text) -> list[str]:
    return [chapter.title for chapter in text.chapters]


def plain(book: Chapters = BOOK, *, width: int = 0, indent: str = "", between: str = "\n\n") -> str:
    """With no options, this is the text that every edition should give."""

    def laid_out(paragraph: str) -> str:
        return textwrap.fill(paragraph, width or 10**6, initial_indent=indent, break_long_words=False)

    return "\n\n".join(f"{heading}\n\n" * bool(heading) + between.join(map(laid_out, own)) for heading, own in book)


def markup(paragraphs: Sequence[str], tag: str = "p", divider: str = "<hr/>") -> str:
    return "\n".join(divider if each == "* * *" else f"<{tag}>{escape(each)}</{tag}>" for each in paragraphs)


def xhtml(body: str, attributes: str = "", head: str = "<title/>") -> str:
    spaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    return f'<?xml version="1.0"?>\n<html {spaces}><head>{head}</head><body {attributes}>{body}</body></html>'


def html(book: Chapters = BOOK) -> bytes:
    chapters = "".join(f"<h2>{heading}</h2>{markup(own)}" for heading, own in book)
    head = f'<title>{TITLE}</title><meta name="author" content="{AUTHOR}">'
    return f"<!DOCTYPE html><html><head>{head}</head><body><h1>{TITLE}</h1>{chapters}</body></html>".encode()


def markdown(book: Chapters = BOOK) -> bytes:
    chapters = plain([(f"# {heading}", own) for heading, own in book], width=80)
    return f"---\ntitle: {TITLE}\nauthor: {AUTHOR}\n---\n\n{chapters}\n".encode()


def tei_with(body: str, front: str = "", back: str = "") -> bytes:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>'
        f"<titleStmt><title>{TITLE} : ELTeC edition</title><author>Marlowe, Edith (1850-1920)</author></titleStmt>"
        f"</fileDesc></teiHeader><text><front>{front}</front><body>{body}</body><back>{back}</back></text></TEI>"
    ).encode()


def tei(book: Chapters = BOOK) -> bytes:
    rule = '<milestone unit="section"/>'
    return tei_with("".join(f'<div type="chapter"><head>{h}</head>{markup(own, "p", rule)}</div>' for h, own in book))


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def epub_members(documents: Sequence[tuple[str, str]], version: int = 3) -> dict[str, str]:
    """`documents` holds each file's label in the contents, which may be empty, and its XHTML."""
    files = {f"text/part {number}.xhtml": document for number, document in enumerate(documents)}
    listed = [(name.replace(" ", "%20"), label) for name, (label, _) in files.items()]
    items = "".join(
        f'<item id="i{n}" href="{href}" media-type="application/xhtml+xml"/>' for n, (href, _) in enumerate(listed)
    )
    if version == 3:
        items += '<item id="toc" href="toc" media-type="application/xhtml+xml" properties="nav"/>'
        entries = "".join(f'<li><a href="{href}">{label}</a></li>' for href, label in listed if label)
        contents = xhtml(f'<nav epub:type="toc"><ol>{entries}</ol></nav>')
    else:
        items += '<item id="toc" href="toc" media-type="application/x-dtbncx+xml"/>'
        point = '<navPoint><navLabel><text>{1}</text></navLabel><content src="{0}"/></navPoint>'
        contents = f"<ncx><navMap>{''.join(point.format(*entry) for entry in listed if entry[1])}</navMap></ncx>"
    spine = "".join(f'<itemref idref="i{number}"/>' for number in range(len(files)))
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata><dc:title>{TITLE}</dc:title><dc:creator>{AUTHOR}</dc:creator></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
        "OPS/toc": contents,
        **{f"OPS/{name}": document for name, (_, document) in files.items()},
    }


def epub_chapters(book: Chapters = BOOK) -> list[tuple[str, str]]:
    return [(heading, xhtml(f"<h2>{heading}</h2>{markup(own)}")) for heading, own in book]


def epub(book: Chapters = BOOK, version: int = 3) -> bytes:
    return zipped(epub_members(epub_chapters(book), version))


def word_paragraph(text: str, style: str = "", properties: str = "") -> str:
    styled = f'<w:pStyle w:val="{style}"/>' * bool(style)
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def docx_members(body: str) -> dict[str, str]:
    """As a German Word writes it: a style's id is translated, and its name is not."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    names = {"berschrift1": "heading 1", "Titel": "Title", "Verzeichnis1": "toc 1"}
    styles = "".join(f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>' for key, name in names.items())
    return {
        "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
        "docProps/core.xml": f"<coreProperties><creator>{AUTHOR}</creator></coreProperties>",
    }


def word_body(book: Chapters = BOOK) -> str:
    chapters = (word_paragraph(heading, "berschrift1") + "".join(map(word_paragraph, own)) for heading, own in book)
    return word_paragraph(TITLE, "Titel") + "".join(chapters)


def docx(book: Chapters = BOOK) -> bytes:
    return zipped(docx_members(word_body(book)))


def odt_members(body: str) -> dict[str, str]:
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text"))
    return {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<office:document-content {spaces}><office:body><office:text>"
        f'<text:p text:style-name="Title">{TITLE}</text:p>{body}</office:text></office:body></office:document-content>',
        "meta.xml": f"<meta><initial-creator>{AUTHOR}</initial-creator></meta>",
    }


def odt_body(book: Chapters = BOOK) -> str:
    heading, rule = '<text:h text:outline-level="1">{}</text:h>', "<text:p>* * *</text:p>"
    return "".join(heading.format(title) + markup(own, "text:p", rule) for title, own in book)


def odt(book: Chapters = BOOK) -> bytes:
    return zipped(odt_members(odt_body(book)))


def pdf_line(text: str, x: float, y: float, size: float = 10) -> bytes:
    """Set in one point and scaled, as many typesetting programs do."""
    return b"BT /F 1 Tf %g 0 0 %g %g %g Tm <%s> Tj ET\n" % (size, size, x, y, text.encode("cp1252").hex().encode())


def pdf_with(pages: Sequence[bytes], trailer: bytes = b"", size: tuple[int, int] = (595, 842)) -> bytes:
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 %d %d] >>" % (kids, len(pages), *size),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        f"<< /Title ({TITLE}) /Author ({AUTHOR}) >>".encode(),
    ]
    for page in pages:
        resources = b"/Resources << /Font << /F 3 0 R >> >>"
        objects.append(b"<< /Type /Page /Parent 2 0 R %s /Contents %d 0 R >>" % (resources, len(objects) + 2))
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(page), page))
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    ending = b"trailer\n<< /Size %d /Root 1 0 R /Info 4 0 R %s >>\nstartxref\n%d\n%%%%EOF\n"
    return data + table + ending % (len(objects) + 1, trailer, len(data))


def printed(book: Chapters = BOOK, rows: int = 7) -> list[list[str]]:
    """The lines of each page, with indented paragraphs."""
    lines = [line for line in plain(book, width=60, indent="   ", between="\n").split("\n") if line]
    return [lines[start : start + rows] for start in range(0, len(lines), rows)]


def pdf(book: Chapters = BOOK, margin: str = "{title}    {page}") -> bytes:
    """With a running head, and pages counted from 11."""
    headings, pages = [heading for heading, _ in book], []
    for number, lines in enumerate(printed(book), 11):
        pages.append(pdf_line(margin.format(title=TITLE.upper(), page=number), 30, 780, 8))
        for row, line in enumerate(lines):
            indent = 6 * (len(line) - len(line.lstrip()))
            pages[-1] += pdf_line(line.strip(), 72 + indent, 740 - 14 * row, 13 if line in headings else 10)
    return pdf_with(pages)


FORMATS = {
    "book.html": html,
    "book.md": markdown,
    "book.xml": tei,
    "book.epub": epub,
    "second.epub": lambda book=BOOK: epub(book, version=2),
    "book.docx": docx,
    "book.odt": odt,
    "book.pdf": pdf,
}
