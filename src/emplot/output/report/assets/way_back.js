// A corpus report links here with `?corpus=../corpus.html&title=…`: the way back to it, and the title that it gives this book.

{
  const given = new URLSearchParams(location.search);
  const back = html("a", { id: "way-back", href: given.get("corpus") }, "← Corpus");
  if (back.protocol === location.protocol && back.host === location.host && given.get("corpus")) {
    document.querySelector(".bar").prepend(back);
    book.title = given.get("title") || book.title;
    document.querySelector("h1").textContent = book.title;
    document.title = `${book.title} · emplot`;
  }
}
