// The bar above the report: undo and redo, the server's status, and the alerts that ask the user to decide.

const BUSY_PAUSE = 60; // Milliseconds between two status requests while a correction is being applied.
const IDLE_PAUSE = 1000;
const { editing } = book;
const [editBar, alerts] = [byId("edit-bar"), byId("alerts")];

let serverStatus = { overwritten: [], notes: [], answered: [] }; // The server's latest answer.
let isSending = false;
let queuedCorrections = 0;
let hasCorrected = false; // Whether the next result is the work of this tab.
let justUndone = null; // The label of the step, if that was the last thing done here.
const statusWatchers = [];
const isWaiting = () => isSending || (serverStatus.behind && serverStatus.busy);
const button = (text, onclick, attributes) => html("button", { type: "button", onclick, ...attributes }, text);

/** Show or, without content, remove a message under the bar. It is made anew only when its words change. */
function setAlert(name, ...content) {
  const [old, made] = [alerts.querySelector(`[data-alert="${name}"]`), html("div", { class: "notice", "data-alert": name }, content)];
  if (old?.textContent === made.textContent) return;
  old?.remove();
  if (made.textContent) alerts.append(made);
}

function showStatus() {
  const { undo, redo, error, overwritten, outdated, unanswered, notes, busy } = serverStatus;
  const waiting = isWaiting() || (hasCorrected && busy);
  document.body.classList.toggle("waiting", Boolean(waiting));
  for (const [name, label] of Object.entries({ Undo: undo, Redo: redo })) {
    Object.assign(byId(name.toLowerCase()), { disabled: !label, title: label ? `${name}: ${label}` : "" });
  }
  byId("saved").hidden = Boolean(waiting || (busy && serverStatus.work));
  byId("progress").hidden = !byId("saved").hidden;
  showProgress(editBar, serverStatus, "Updating");
  byId("saved").textContent = redo && redo === justUndone ? `Undone: ${redo}` : undo ? `Saved: ${undo}` : "Choose anything that is wrong, or mark words in the text, to correct it.";
  setAlert("error", error && [html("b", null, serverStatus.behind ? "Your corrections are saved, but cannot be shown. " : "This book cannot be corrected now. "), `${error} `,
    serverStatus.behind && button("Try again", () => changeHistory("read again"))]);
  setAlert("unanswered", unanswered && [
    html("b", null, "Your corrections are saved. "), `To show them, emplot must send their events and passages to ${editing.model}, in a few requests for each. `,
    button("Ask the model", () => changeHistory("ask"))]);
  setAlert("overwritten", overwritten.length > 0 && [
    html("b", null, "A file was changed outside this page, and no longer has these corrections: "), `${overwritten.join("; ")}. `,
    html("span", { class: "group" }, button("Put them back", () => changeHistory("put back")), button("Leave them out", () => changeHistory("leave out")))]);
  replace(byId("remarks"), outdated && html("p", { class: "notice" }, "Another version of emplot made these results. Your first correction reads the book again, so more may change. ",
    button("Read it again now", () => changeHistory("read again"), { "data-key": "again" })), notes.map((text) => html("p", { class: "notice" }, text)));
  for (const watcher of statusWatchers) watcher();
}

/** Store the server's status, and load the page anew if there is a newer result. */
function receiveStatus(answer) {
  const isNews = JSON.stringify(answer) !== JSON.stringify(serverStatus);
  serverStatus = answer;
  // A new result waits for the correction that is being made.
  const isInUse = isSending || queuedCorrections > 0 || document.querySelector(".tools form, .linking");
  if (serverStatus.version === editing.version) hasCorrected &&= serverStatus.busy || serverStatus.behind;
  else if (!serverStatus.behind && !isInUse) reloadInPlace(hasCorrected);
  if (isNews) showStatus();
}

const refreshStatus = poll(async () => {
  try {
    if (!isSending) receiveStatus(await request("GET", "status"));
    setAlert("server");
  } catch (error) {
    serverStatus = { ...serverStatus, busy: false };
    showStatus();
    setAlert("server", error.message);
  }
  return serverStatus.busy && (serverStatus.behind || hasCorrected) ? BUSY_PAUSE : IDLE_PAUSE;
});

/** Resolves to the reason why the change was refused, if it was. */
async function send(path, body) {
  if (isSending) return "The last correction is still being saved.";
  isSending = true;
  setAlert("refused");
  showStatus();
  try {
    const answer = await request("POST", path, body);
    hasCorrected = true;
    justUndone = body.do === "undo" ? body.label : null;
    receiveStatus(answer);
  } catch (error) {
    return error.message;
  } finally {
    isSending = false;
    showStatus();
    refreshStatus();
  }
}

const showRefusal = (reason) => setAlert("refused", reason && [`${reason} `, button("OK", () => setAlert("refused"))]);
const changeHistory = async (action) => showRefusal(await send("history", { do: action, label: serverStatus[action] ?? "" }));

/** Send a correction, and resolve to any refusal. It waits for the one before, since the server checks it against the newest result. */
async function correct(correction) {
  queuedCorrections++;
  while (isWaiting()) await new Promise((done) => setTimeout(done, BUSY_PAUSE));
  queuedCorrections--;
  const refusal = await send("corrections", { text: editing.text, correction });
  if (!refusal) preview(correction);
  return refusal;
}

for (const action of ["undo", "redo"]) byId(action).addEventListener("click", () => changeHistory(action));
document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !isTyping(event) && event.key.toLowerCase();
  const action = key === "y" || (key === "z" && event.shiftKey) ? "redo" : key === "z" && "undo";
  if (!action) return;
  event.preventDefault();
  if (serverStatus[action]) changeHistory(action);
});
