// The shelf: the books in the folder, and adding one.

const BUSY_PAUSE = 300; // Milliseconds between two status requests while a book is being read.
const IDLE_PAUSE = 3000;
const SEARCHED_FROM = 9; // Books.
const { most_bytes: mostBytes } = JSON.parse(byId("limits").textContent);

let [books, uploads] = [[], []];
let unsent = []; // Files that are on their way, or that the server has not taken.
const rows = new Map(); // Each upload's row, and the state that it was made for.
const toReport = (name) => `${encodeURIComponent(name)}/report.html`;
const isUnderWay = ({ state }) => ["sending", "waiting", "running"].includes(state);

function showBooks() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const shown = books.filter(({ title, author, name }) => nodes([title, author, name]).join(" ").toLowerCase().includes(wanted));
  const titles = groupBy(books, (book) => book.title);
  byId("heading").hidden = books.length === 0;
  byId("count").textContent = formatCount(books.length, "book");
  byId("filter").hidden = books.length < SEARCHED_FROM;
  byId("compare").hidden = books.length < 2;
  replace(byId("books"), shown.map((book) => html("li", null, html("a", { href: toReport(book.name), "data-key": book.name },
    html("span", { class: "title" }, book.title),
    html("span", { class: "note" }, book.scenes ? `${formatCount(book.scenes, "scene")}, ${formatCount(book.events, "event")}` : "Cannot be read"),
    html("span", { class: "note" }, nodes([book.author, book.leads.join(", "), titles.get(book.title).length > 1 && `folder ${book.name}`]).join(" · "))),
  html("button", { onclick: () => remove(book), "aria-label": `Remove ${book.title}` }, "Remove"))));
}

async function remove({ name, title }) {
  if (!confirm(`Take “${title}” off the shelf? Its results and corrections are moved to the hidden folder .removed.`)) return;
  await request("DELETE", `${encodeURIComponent(name)}/folder`).catch((error) => alert(error.message));
  refresh();
}

async function dismiss(upload) {
  upload.stop?.abort();
  unsent = unsent.filter((other) => other !== upload);
  if (upload.number) await request("DELETE", `uploads/${upload.number}`).catch(() => {});
  byId("choose").focus();
  refresh();
}

function uploadRow(upload) {
  const { name, state, error, notes = [], result } = upload;
  if (!isUnderWay(upload)) byId("announcer").textContent = error || `${name} is ready.`;
  // A book that is opened from here is on the shelf when its reader comes back.
  const read = async (event) => {
    event.preventDefault();
    await request("DELETE", `uploads/${upload.number}`).catch(() => {});
    location.assign(toReport(result));
  };
  return html("li", { class: state }, html("b", null, name),
    html("span", { class: "group" }, state === "done" && html("a", { href: toReport(result), onclick: read }, "Read it"),
      html("button", { onclick: () => dismiss(upload), "aria-label": `${isUnderWay(upload) ? "Cancel" : "Dismiss"} ${name}` }, isUnderWay(upload) ? "Cancel" : "Dismiss")),
    isUnderWay(upload) ? [html("span", { class: "note work" }), html("progress", { "aria-label": name })] : html("p", null, error || "Ready."),
    !isUnderWay(upload) && notes.map((text) => note(text)));
}

/** A row is made anew only when its state changes, so that a click on its button is never lost. */
function showUploads() {
  const all = new Map([...uploads.map((upload) => [upload.number, upload]), ...unsent.map((upload) => [upload, upload])]);
  for (const [key, { row }] of rows) if (!all.has(key) && rows.delete(key)) row.remove();
  for (const [key, upload] of all) {
    const old = rows.get(key);
    const row = old?.state === upload.state ? old.row : uploadRow(upload);
    if (!old) byId("uploads").append(row);
    else if (row !== old.row) old.row.replaceWith(row);
    rows.set(key, { row, state: upload.state });
    if (isUnderWay(upload)) showProgress(row, upload, { sending: "Opening the file", waiting: "Waiting for its turn", running: "Reading" }[upload.state]);
  }
}

const refresh = poll(async () => {
  try {
    const before = JSON.stringify(books);
    ({ books, uploads } = await request("GET", "books"));
    if (JSON.stringify(books) !== before) showBooks();
    byId("fault").hidden = true;
  } catch (error) {
    Object.assign(byId("fault"), { textContent: error.message, hidden: false });
  }
  showUploads();
  return uploads.some(isUnderWay) ? BUSY_PAUSE : IDLE_PAUSE;
});

async function send(file) {
  const upload = { name: file.name, state: "sending", stop: new AbortController() };
  unsent.push(upload);
  showUploads();
  try {
    if (file.size > mostBytes) throw new Error(`${file.name}: more than ${mostBytes / 1e6} MB. Split it into single books.`);
    await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error(`${file.name}: cannot be read. If it is a folder, drop the files in it.`)));
    await request("PUT", `uploads?${new URLSearchParams({ name: file.name, language: byId("language").value })}`, file, upload.stop.signal);
    unsent = unsent.filter((other) => other !== upload);
  } catch (error) {
    Object.assign(upload, { state: "failed", error: error.message });
  }
  refresh();
}

async function add(files) {
  for (const file of [...files]) await send(file);
}

byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  add(target.files);
  target.value = "";
});
byId("filter").addEventListener("input", showBooks);
byId("compare").addEventListener("click", ({ target }) => (target.textContent = "Comparing…"));
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") add(event.dataTransfer.files);
  });
}
refresh();
