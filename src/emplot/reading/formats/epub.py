"""Reads EPUB 2 and 3."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass, replace
from urllib.parse import unquote

from emplot.files import limits
from emplot.model.errors import InputError
from emplot.reading.cleanup.gutenberg import remove_boilerplate
from emplot.reading.draft import LONGEST_TITLE, PAGE_MARK, Block, Draft
from emplot.reading.formats.archive import Archive
from emplot.reading.formats.html import write_document
from emplot.reading.formats.linked_notes import remove_linked_notes
from emplot.reading.formats.markup import (
    BlockWriter,
    Element,
    attribute,
    decode_markup,
    find,
    find_all,
    name_of,
    parse_html,
    text_of,
)
from emplot.reading.structure.authors import format_authors
from emplot.reading.structure.headings import is_term, parse_numbered_heading
from emplot.reading.structure.paratext import LONGEST_APPARATUS, ParatextEvidence, paratext_kind

CONTAINER = "META-INF/container.xml"
LARGEST_PARATEXT = 0.1  # Of the book. A guide may call the one file that holds everything its "title page".
LONGEST_FALLBACK = 10  # Items. They may fall back on each other in a circle.

_NOT_TEXT = ("image", "audio", "video", "application/pdf")
_PARATEXT_TYPES = frozenset(
    {"cover", "title-page", "toc", "copyright-page", "colophon", "dedication", "acknowledgements", "loi"}
)


@dataclass(frozen=True, slots=True)
class _Link:
    """An entry of the book's contents or of its list of pages."""

    file: str
    anchor: str
    label: str
    depth: int


def read_epub(archive: Archive) -> Draft:
    """The documents of the spine in order, without notes, and without the paratext that the package or the contents
    name.
    """
    rootfile = find(archive.xml(CONTAINER), "rootfile") if CONTAINER in archive else None
    if rootfile is None:
        raise archive.broken("it does not say where the book is")
    path = attribute(rootfile, "full-path")
    package = archive.xml(path)
    items = {attribute(item, "id"): item for item in find_all(package, "item")}
    spine = [items.get(attribute(ref, "idref")) for ref in find_all(package, "itemref") if ref.get("linear") != "no"]
    readable = (_document_for(item, items) for item in spine)
    files = [_resolve(path, item.get("href", ""))[0] for item in readable if item is not None]
    _refuse_locked(archive, files)
    contents, pages = _read_navigation(archive, path, list(items.values()))
    sources = {file: f"{archive.source} ({file[:80]!r})" for file in files}
    roots = {file: parse_html(decode_markup(archive.read(file), source), source) for file, source in sources.items()}
    remove_linked_notes(roots, _resolve)
    documents = {
        file: _document_blocks(root, sources[file], contents[file], pages[file]) for file, root in roots.items()
    }
    sizes = {file: sum(len(block.text) for block in blocks) for file, blocks in documents.items()}
    limits.check_length(sum(sizes.values()), archive.source)
    paratext = {
        _resolve(path, ref.get("href", ""))
        for ref in find_all(package, "reference")
        if ref.get("type") in _PARATEXT_TYPES
    }
    evidence = ParatextEvidence([block for blocks in documents.values() for block in blocks])
    paratext |= {
        (file, "")
        for file, blocks in documents.items()
        if contents[file] and all(_is_paratext(link.label, blocks, evidence) for link in contents[file])
    }
    blocks = [block for file in _story_files(sizes, paratext) for block in documents[file]]
    title = text_of(find(package, "title"))
    return remove_boilerplate(Draft(tuple(_resolve_headings(blocks, title)), title or None, _author(package)))


def _story_files(sizes: dict[str, int], paratext: set[tuple[str, str]]) -> list[str]:
    """The files without paratext, which is short and stands at either end. In the middle, "Dedication" is a chapter."""
    total = sum(sizes.values())
    longest = max(LARGEST_PARATEXT * total, min(LONGEST_APPARATUS, total / 4))
    story = {file: size for file, size in sizes.items() if (file, "") not in paratext or size > longest}
    kept, before, after = [], 0, sum(story.values())
    for file in sizes:
        if file in story or min(before, after) > longest:
            kept.append(file)
        before, after = before + story.get(file, 0), after - story.get(file, 0)
    return kept


def _is_paratext(label: str, blocks: list[Block], evidence: ParatextEvidence) -> bool:
    if is_term("leaf", label) or is_term("contents", label):
        return not evidence.tells_story(blocks)
    # Under a heading of its own, a section is judged with its neighbours, as in any other format.
    is_headed = bool(blocks) and paratext_kind(blocks[0].text) is not None
    return (is_term("apparatus", label) or (is_term("doubtful", label) and not is_headed)) and evidence.is_apparatus(
        label, blocks
    )


def _document_for(item: Element, items: dict[str, Element]) -> Element:
    """The item of the spine if it is HTML, or else the first of its fallbacks that is. Failing that, any with text."""
    chain: list[Element] = []
    while item is not None and len(chain) < LONGEST_FALLBACK:
        chain.append(item)
        item = items.get(item.get("fallback", "#"))
    chain = [each for each in chain if "nav" not in each.get("properties", "").split()]
    html = [each for each in chain if "html" in each.get("media-type", "html")]
    others = [each for each in chain if not each.get("media-type", "").startswith(_NOT_TEXT)]
    return next(iter(html + others), None)


def _resolve(base: str, href: str) -> tuple[str, str]:
    file, _, anchor = href.partition("#")
    path = posixpath.join(posixpath.dirname(base), unquote(file)) if file else base
    return posixpath.normpath(path).lstrip("/"), unquote(anchor)


def _refuse_locked(archive: Archive, files: list[str]) -> None:
    """Raises `InputError` if a chapter is encrypted. Fonts do not count, since free books encrypt them too."""
    if "META-INF/encryption.xml" in archive:
        references = find_all(archive.xml("META-INF/encryption.xml"), "CipherReference")
        locked = {_resolve("", attribute(reference, "URI"))[0] for reference in references}
        if locked.intersection(files) or (not references and "META-INF/rights.xml" in archive):
            raise InputError(f"{archive.source}: the EPUB is locked with DRM. Use a copy without copy protection.")


def _author(package: Element) -> str | None:
    """The creators who have no role, or have the role of author."""
    roles = defaultdict(set)
    for meta in find_all(package, "meta"):
        if meta.get("property") == "role":
            roles[meta.get("refines", "").removeprefix("#")].add(text_of(meta).lower())
    creators = find_all(package, "creator")
    creator_roles = [{*attribute(each, "role").lower().split(), *roles[each.get("id")]} for each in creators]
    return format_authors(
        text_of(each)
        for each, held in zip(creators, creator_roles, strict=True)
        if not held or held & {"aut", "author", "cre"}
    )


def _read_navigation(archive: Archive, base: str, items: list[Element]) -> tuple[dict[str, list[_Link]], ...]:
    """The contents and the list of pages, each by file. A book is still read if they are broken."""
    contents: dict[str, list[_Link]] = defaultdict(list)
    pages: dict[str, list[_Link]] = defaultdict(list)
    navs = [item for item in items if "nav" in item.get("properties", "").split()]
    for item in (navs or [item for item in items if "ncx" in item.get("media-type", "")])[:1]:
        path = _resolve(base, item.get("href", ""))[0]
        try:
            root = archive.xml(path)
        except InputError:
            break
        for link in [*find_all(root, "a"), *find_all(root, "content")]:
            above = [
                name_of(each) if name_of(each) != "nav" else attribute(each, "type") for each in link.iterancestors()
            ]
            label = text_of(link) or text_of(find(link.getparent(), "text"))
            depth = above.count("li") + above.count("navPoint")
            entry = _Link(*_resolve(path, link.get("href") or link.get("src", "")), label, max(depth, 1))
            if label and {"page-list", "pageList"}.intersection(above):
                pages[entry.file].append(entry)
            elif label and {"toc", "navMap"}.intersection(above):
                contents[entry.file].append(entry)
    return contents, pages


def _document_blocks(root: Element, source: str, contents: list[_Link], pages: list[_Link]) -> list[Block]:
    entries = {link.anchor: (link.depth, link.label) for link in contents}
    labels = {link.anchor: link.label for link in pages}
    writer = BlockWriter()
    writer.level, writer.label = entries.get("", (0, None))
    if "" in labels:
        writer.begin_page(labels.pop(""))
    write_document(root, writer, source, entries, labels)
    return writer.blocks


def _resolve_headings(blocks: list[Block], title: str) -> list[Block]:
    """Uses the entries of the contents as headings, unless the markup has more real headings than that.

    This finds the chapters where headings are only styled paragraphs or pictures.
    """
    listed = [block for block in blocks if block.label]
    marked = sum(bool(block.level and not block.label) for block in blocks)
    headed = []
    for block in blocks:
        if not block.label:
            headed.append(block)
        elif len(listed) < 2 or marked > len(listed) or (block is listed[0] and block.text == title != block.label):
            headed.append(replace(block, level=0, label=None))
        elif _matches_label(PAGE_MARK.sub("", block.text), block.label):
            headed.append(replace(block, label=None))
        else:
            headed += [Block(block.label, block.level), replace(block, level=0, label=None)]
    return headed


def _matches_label(text: str, label: str) -> bool:
    text_key, label_key = ("".join(filter(str.isalnum, each.lower())) for each in (text[:LONGEST_TITLE], label))
    alike = bool(text_key) and (text_key in label_key or (label_key in text_key and len(text_key) < 2 * len(label_key)))
    return len(text) <= LONGEST_TITLE and (alike or bool(parse_numbered_heading(text)) or is_term("contents", text))
