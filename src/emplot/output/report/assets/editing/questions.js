// What to check first: the doubts about the cast that would change most, each with its passage and a yes or no.

const QUESTIONS_SHOWN = 3;
const byCharacterId = (id) => characters.find((who) => who.id === id);
const questions = editing.questions.map((doubt) => ({ ...doubt, who: byCharacterId(doubt.character), other: byCharacterId(doubt.other) }));
let shownKeys = null; // The keys of the open questions when the list was last drawn.

const characterLink = (who) => html("a", { href: toCharacter(who) }, who.name);
const WORDINGS = {
  same: ({ who, other }) => ["Is ", characterLink(other), " the same person as ", characterLink(who), "?"],
  alias: ({ who, alias }) => [`Does “${alias}” mean `, characterLink(who), "?"],
  teller: ({ who }) => ["Is it ", characterLink(who), " who tells the part that begins here?"],
};

function questionItem(question) {
  const answer = (yes, more) => ({ do: "Answer", question: question.key, yes, ...more });
  const no = question.kind === "teller"
    ? formButton("No", () => [tellerField(question.other, [question.who])], (who) => answer(false, { who }))
    : correctionButton("No", answer(false));
  return html("li", null, html("p", { class: "question" }, WORDINGS[question.kind](question)),
    html("a", { href: toPassage(question), class: "evidence" }, book.text != null && html("span", { class: "quoted" }, inQuotes(openingOf(question, LONGEST_EVIDENCE))), " ", html("span", { class: "note" }, citation(question) || "See the passage")),
    toolRow(null, correctionButton("Yes", answer(true)), no));
}

function showQuestions() {
  const open = questions.filter(({ key }) => !serverStatus.answered.includes(key));
  const [list, keys] = [byId("questions"), open.map(({ key }) => key).join()];
  if (keys === shownKeys) return;
  const hadFocus = list.contains(document.activeElement);
  shownKeys = keys;
  list.hidden = open.length === 0;
  list.querySelector("summary").textContent = `Check these first (${open.length})`;
  replace(list.querySelector("ol"), open.slice(0, QUESTIONS_SHOWN).map(questionItem));
  if (hadFocus) list.querySelector("summary").focus({ preventScroll: true });
}

statusWatchers.push(showQuestions);
