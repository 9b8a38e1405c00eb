// The dialog in which a figure is put together: its choices, the preview, the matching command, and saving.

const PNG_PIXELS_A_MM = 8; // saving.js triples it, to about 600 dots an inch.
const FIGURE_NAMES = { scenes: "storyline", characters: "network", causal: "causal", order: "order" };
const figureDialog = byId("figure-dialog");
const figureForm = byId("figure-form");
const figureFields = figureForm.elements;
const rangeOption = hasChapters ? "chapters" : "scenes";
const rangeSpans = hasChapters ? book.chapters : scenes;
const handPicked = { panels: null, characters: null }; // Null while emplot chooses what fits.
let composed = null;

const numberIn = (field) => (field.value === "" ? null : field.valueAsNumber);
const boxesOf = (name) => [...figureForm.querySelectorAll(`input[name="${name}"]`)];

function figureChoice() {
  const { graph, first, last, size, title } = figureFields;
  const applies = (name) => !figureForm.querySelector(`[name="${name}"]`)?.closest("[data-for]").hidden;
  const isPart = first.selectedIndex > 0 || last.selectedIndex < rangeSpans.length - 1;
  return {
    graph: graph.value,
    panels: applies("panels") ? handPicked.panels : null,
    characters: applies("characters") ? handPicked.characters : null,
    top: applies("top") ? numberIn(figureFields.top) : null,
    possible: applies("possible") && figureFields.possible.checked,
    [rangeOption]: isPart ? [...new Set([first.value, last.value])].join("-") : null,
    smooth: applies("smooth") ? numberIn(figureFields.smooth) : null,
    title: title.value === printable(book.title) ? null : title.value,
    size: size.value || figureFields.measures.value,
    font_size: numberIn(figureFields.font_size),
    key: figureFields.key.checked,
  };
}

/** As shell.py quotes: double quotation marks where no shell acts on anything inside them. */
function shellWord(word) {
  if (/^[\w.-]+$/.test(word)) return word; // Not with a comma, at which PowerShell parts words.
  return /[$`\\"!“”„]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
}

function figureCommand({ graph, possible, key, ...values }) {
  const options = Object.entries(values).filter(([, value]) => value != null).map(([name, value]) => {
    const flag = `--${name.replace("_", "-")}`;
    return value === "" ? `${flag}=` : `${flag} ${shellWord(String(value))}`; // PowerShell drops an empty word.
  });
  return nodes(["emplot export .", graph !== "scenes" && `--graph ${graph}`, options, possible && "--possible", !key && "--no-key",
    book.text == null && "--no-text", `-o ${shellWord(savedName(FIGURE_NAMES[graph], "pdf"))}`]).join(" ");
}

function drawPreview() {
  for (const part of figureForm.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(figureFields.graph.value);
  byId("figure-measures").hidden = figureFields.size.value !== "";
  const choice = figureChoice();
  const invalid = [...figureFields].find((field) => field.type === "number" && !field.closest("[hidden]") && !field.validity.valid);
  let message = null;
  try {
    if (invalid) throw new FigureError(`${invalid.labels[0].firstChild.data.trim()}: ${invalid.validationMessage}`);
    if (choice.panels?.length === 0 || choice.characters?.length === 0) throw new FigureError(`Choose at least one ${choice.panels?.length === 0 ? "panel" : "character"}.`);
    composed = composeFigure(choice);
    message = [`${composed.width} × ${composed.height} mm, with text of ${composed.fontSize} pt.`, ...composed.omissions].join(" ");
  } catch (error) {
    if (!(error instanceof FigureError)) throw error;
    [composed, message] = [null, error.message];
  }
  replace(byId("figure-preview"), composed?.drawing);
  byId("figure-message").textContent = message;
  byId("figure-message").className = composed ? "note" : "notice";
  byId("figure-command").textContent = composed ? figureCommand(choice) : "";
  for (const button of figureDialog.querySelectorAll("[data-figure-format]")) button.disabled = !composed;
  for (const name of Object.keys(handPicked)) byId(`figure-usual-${name}`).hidden = !handPicked[name];
  if (!composed) return;
  figureFields.font_size.placeholder = composed.fontSize;
  const drawn = { panels: composed.plan.panels?.map((panel) => panel.name), characters: composed.plan.cast?.map((who) => who.id) };
  for (const name of Object.keys(handPicked)) for (const each of boxesOf(name)) each.checked = (handPicked[name] ?? drawn[name] ?? []).includes(each.value);
}

/** While the dialog is open, the browser prints the figure alone, on a sheet of its own size. */
function sizePrintedSheet() {
  const isShown = figureDialog.open && composed;
  byId("figure-sheet").textContent = isShown ? `@page { size: ${composed.width}mm ${composed.height}mm; margin: 0; }` : "";
  replace(byId("figure-printed"), isShown && composed.drawing.cloneNode(true));
}

function redrawFigure() {
  drawPreview();
  sizePrintedSheet();
}

function saveFigure(format) {
  if (format === "pdf") return print();
  const pixels = { width: composed.width * PNG_PIXELS_A_MM, height: composed.height * PNG_PIXELS_A_MM };
  return saveDrawing({ ...pixels, blob: svgBlob(composed.drawing) }, FIGURE_NAMES[figureFields.graph.value], format);
}

/** The menus are filled on first use, so that they do not slow the page's opening. */
function fillFigureForm() {
  const tick = (name, value, text) => html("label", null, html("input", { type: "checkbox", name, value }), text);
  const whole = { view: wholeBook, cast: presentCharacters, sigma: 0 };
  replace(byId("figure-panels"), [...PANELS].filter(([, panelOf]) => panelOf(whole)).map(([name]) => tick("panels", name, capitalise(name))));
  replace(byId("figure-characters"), presentCharacters.map((who) => tick("characters", who.id, capitalise(who.name))));
  for (const menu of [figureFields.first, figureFields.last]) {
    replace(menu, rangeSpans.map((span, n) => html("option", { value: n + 1 }, span.name ?? `Scene ${n + 1}`)));
  }
  figureFields.last.selectedIndex = rangeSpans.length - 1;
  figureFields.title.value = printable(book.title);
}

function openFigure(graph) {
  if (!figureFields.first.length) fillFigureForm();
  figureFields.graph.value = graph;
  figureDialog.showModal();
  redrawFigure();
}

figureForm.addEventListener("input", ({ target }) => {
  const { first, last } = figureFields;
  if (Object.hasOwn(handPicked, target.name)) handPicked[target.name] = boxesOf(target.name).filter((each) => each.checked).map((each) => each.value);
  if (first.selectedIndex > last.selectedIndex) (target === first ? last : first).selectedIndex = target.selectedIndex;
  redrawFigure();
});
figureForm.addEventListener("submit", (event) => event.preventDefault());
for (const name of Object.keys(handPicked)) {
  byId(`figure-usual-${name}`).addEventListener("click", () => {
    handPicked[name] = null;
    redrawFigure();
    boxesOf(name)[0]?.focus();
  });
}
for (const button of figureDialog.querySelectorAll("[data-figure-format]")) button.addEventListener("click", () => saveFigure(button.dataset.figureFormat));
for (const button of document.querySelectorAll("[data-figure]")) button.addEventListener("click", () => openFigure(button.dataset.figure));
byId("figure-close").addEventListener("click", () => figureDialog.close());
figureDialog.addEventListener("close", sizePrintedSheet);
figureDialog.addEventListener("keydown", (event) => event.stopPropagation()); // The page's shortcuts are letters of a title here.
