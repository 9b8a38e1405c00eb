// How to correct a character or an event from disk: the lines to put into cast.toml or edits.toml.
// In `emplot open`, editing/tools.js replaces this file.

const FEWEST_WORDS = 8; // Words quoted to name an event in edits.toml: enough to recognise it when reading the file.
const inToml = JSON.stringify;
const code = (text) => html("code", null, text);
const recipe = (purpose, ...lines) => [html("dt", null, purpose), html("dd", null, html("pre", null, lines.join("\n")))];

const correction = (noun, where, ...recipes) => html("details", { class: "correction" }, html("summary", null, `Correct this ${noun}`),
  html("p", null, "The easiest way is to run ", code("emplot open"), " on the folder that holds this report, and to correct it there. Or do it by hand."),
  html("p", null, where), html("dl", null, recipes),
  note("The file belongs in the book’s folder of results, beside plot.json. Save it, run the same ", code("emplot analyze"), " again, and reload this page."));

function characterCorrection(who) {
  return correction("character", ["Open ", code("cast.toml"), " in a text editor. Under ", code(`[${who.id}]`), ", add or change one line."],
    recipe("The same person as another", 'same_as = "the other’s name"'),
    recipe("Another name", 'name = "the right name"'),
    recipe("No character at all", "drop = true"),
    html("dt", null, "Two people in one"), html("dd", null, "Move the words that mean someone else from these ", code("aliases"), " to theirs."));
}

/** Enough of the event's opening words to tell it from every other event. An edit disregards case, accents and punctuation. */
function wordsNaming(event) {
  const plain = (text) => ` ${text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu)?.join(" ")} `;
  const others = events.filter((other) => other !== event).map((other) => plain(other.text));
  const words = event.text.split(/\s+/).slice(event.inferred ? 1 : 0); // Less the mark "(inferred)".
  let count = FEWEST_WORDS;
  const opening = () => words.slice(0, count).join(" ");
  const isShared = (wanted) => others.some((other) => other.includes(wanted));
  while (count < words.length && (isShared(plain(opening())) || /\[[^\]]*$/.test(opening()))) count++;
  return opening();
}

function eventCorrection(event) {
  const words = inToml(book.text == null ? "a few words of its passage in the book" : wordsNaming(event));
  const link = ["[[link]]", 'cause = "a few words of the cause"', `effect = ${words}`];
  const isOwn = event.origin === "user";
  return correction("event", ["Copy one of these into the text file ", code("edits.toml"), isOwn ? ". To reword or drop this event, change the entry that you made for it there." : ", which you may have to create."],
    !isOwn && [recipe("Reword it", "[[event]]", `find = ${words}`, 'text = "Your wording."'), recipe("Drop it", "[[event]]", `find = ${words}`, "drop = true")],
    recipe("Give it a cause", ...link), event.incoming.some(isCausal) && recipe("Take a cause away", ...link, "drop = true"));
}

const corrections = (kind, item) => (kind === "event" ? eventCorrection(item) : kind === "character" && characterCorrection(item.who));
const linkCorrections = () => null;
