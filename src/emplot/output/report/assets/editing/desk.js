// The strip above the report: undo and redo, how the results stand, and what needs the user's word.

const BUSY_PAUSE = 60; // Milliseconds between two looks while a correction is being applied.
const IDLE_PAUSE = 1000;
const { editing } = book;
const [desk, alerts] = [byId("desk"), byId("alerts")];

let standing = { overwritten: [], notes: [], answered: [] }; // The server's last word.
let isSending = false;
let waitingTheirTurn = 0; // Corrections.
let hasCorrected = false; // Whether the next result is the work of this tab.
let justUndone = null; // The label of the step, if that was the last thing done here.
const standingWatchers = [];
const isWaiting = () => isSending || (standing.behind && standing.busy);
const button = (text, onclick, attributes) => html("button", { type: "button", onclick, ...attributes }, text);

/** Show or, without content, remove a message under the strip. It is made anew only when its words change. */
function alertOf(name, ...content) {
  const [old, made] = [alerts.querySelector(`[data-alert="${name}"]`), html("div", { class: "notice", "data-alert": name }, content)];
  if (old?.textContent === made.textContent) return;
  old?.remove();
  if (made.textContent) alerts.append(made);
}

function showStanding() {
  const { undo, redo, error, overwritten, outdated, unanswered, notes, busy } = standing;
  const waiting = isWaiting() || (hasCorrected && busy);
  document.body.classList.toggle("waiting", Boolean(waiting));
  for (const [name, label] of Object.entries({ Undo: undo, Redo: redo })) {
    Object.assign(byId(name.toLowerCase()), { disabled: !label, title: label ? `${name}: ${label}` : "" });
  }
  byId("saved").hidden = Boolean(waiting || (busy && standing.work));
  byId("progress").hidden = !byId("saved").hidden;
  showProgress(desk, standing, "Updating");
  byId("saved").textContent = redo && redo === justUndone ? `Undone: ${redo}` : undo ? `Saved: ${undo}` : "Choose anything that is wrong, or mark words in the text, to correct it.";
  alertOf("error", error && [html("b", null, standing.behind ? "Your corrections are saved, but cannot be shown. " : "This book cannot be corrected now. "), `${error} `,
    standing.behind && button("Try again", () => revise("read again"))]);
  alertOf("unanswered", unanswered && [
    html("b", null, "Your corrections are saved. "), `To show them, emplot must send their events and passages to ${editing.model}, in a few requests for each. `,
    button("Ask the model", () => revise("ask"))]);
  alertOf("overwritten", overwritten.length > 0 && [
    html("b", null, "A file was changed outside this page, and no longer has these corrections: "), `${overwritten.join("; ")}. `,
    html("span", { class: "group" }, button("Put them back", () => revise("put back")), button("Leave them out", () => revise("leave out")))]);
  replace(byId("remarks"), outdated && html("p", { class: "notice" }, "Another version of emplot made these results. Your first correction reads the book again, so more may change. ",
    button("Read it again now", () => revise("read again"), { "data-key": "again" })), notes.map((text) => html("p", { class: "notice" }, text)));
  for (const watcher of standingWatchers) watcher();
}

function learn(answer) {
  const isNews = JSON.stringify(answer) !== JSON.stringify(standing);
  standing = answer;
  // A new result waits for the correction that is being made.
  const isInUse = isSending || waitingTheirTurn > 0 || document.querySelector(".tools form, .linking");
  if (standing.version === editing.version) hasCorrected &&= standing.busy || standing.behind;
  else if (!standing.behind && !isInUse) reloadInPlace(hasCorrected);
  if (isNews) showStanding();
}

const lookAgain = repeatedly(async () => {
  try {
    if (!isSending) learn(await ask("GET", "status"));
    alertOf("server");
  } catch (error) {
    standing = { ...standing, busy: false };
    showStanding();
    alertOf("server", error.message);
  }
  return standing.busy && (standing.behind || hasCorrected) ? BUSY_PAUSE : IDLE_PAUSE;
});

/** Resolves to the reason why the change was refused, if it was. */
async function send(path, body) {
  if (isSending) return "The last correction is still being saved.";
  isSending = true;
  alertOf("refused");
  showStanding();
  try {
    const answer = await ask("POST", path, body);
    hasCorrected = true;
    justUndone = body.do === "undo" ? body.label : null;
    learn(answer);
  } catch (error) {
    return error.message;
  } finally {
    isSending = false;
    showStanding();
    lookAgain();
  }
}

const refuse = (reason) => alertOf("refused", reason && [`${reason} `, button("OK", () => alertOf("refused"))]);
const revise = async (action) => refuse(await send("history", { do: action, label: standing[action] ?? "" }));

/** It waits for the one before it, since the server checks it against the newest result. */
async function correct(correction) {
  waitingTheirTurn++;
  while (isWaiting()) await new Promise((done) => setTimeout(done, BUSY_PAUSE));
  waitingTheirTurn--;
  const refusal = await send("corrections", { text: editing.text, correction });
  if (!refusal) preview(correction);
  return refusal;
}

for (const action of ["undo", "redo"]) byId(action).addEventListener("click", () => revise(action));
document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !isTyping(event) && event.key.toLowerCase();
  const action = key === "y" || (key === "z" && event.shiftKey) ? "redo" : key === "z" && "undo";
  if (!action) return;
  event.preventDefault();
  if (standing[action]) revise(action);
});
