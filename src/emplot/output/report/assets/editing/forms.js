// The parts that a correction's form is made of. A field is an element and a way to read it.

const spanOf = ({ start, end }) => ({ start, end });
const field = (text, control, read = () => control.value) => ({ element: html("label", null, html("span", null, text), control), read });
const menuField = (text, options, chosen) => field(text, html("select", null, options.map(([value, name]) => html("option", { value, selected: value === chosen && "" }, name))));

/** A field for one line of text. `text` is its label, here and below. */
function textField(text, value = "", attributes = {}) {
  return field(text, html("input", { type: "text", value, maxlength: 1000, lang: document.querySelector("h1").lang, autocomplete: "off", ...attributes }));
}

/** A field for an event's sentence, in which Enter submits the form. */
function sentenceField(text, value) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  return field(text, html("textarea", { rows: 3, required: "", maxlength: 1000, lang: document.querySelector("h1").lang, onkeydown }, value));
}

/** A menu of the characters, which reads as an id. `none` names a further choice, which reads as null. Those of the `scene` come first. */
function characterField(text, { chosen, none, scene, except = [] } = {}) {
  const cast = characters.filter((who) => !except.includes(who));
  const near = scene ? cast.filter((who) => scene.present.includes(who)) : cast.slice(0, COLOURED);
  const others = cast.filter((who) => !near.includes(who)).sort((a, b) => a.name.localeCompare(b.name));
  const options = (label, some) => some.length > 0 && html("optgroup", { label }, some.map((who) => (
    html("option", { value: who.id, selected: who === chosen && "" }, `${who.name} (${formatCount(who.mentions.length, "mention")})`))));
  const control = html("select", { required: !none && "" }, html("option", { value: "" }, none ?? "Choose…"),
    options(scene ? "In this scene" : "Leading characters", near), options("Others", others));
  return field(text, control, () => control.value || null);
}

/** A checkbox for each value. It reads as those that are ticked. */
function checkboxField(text, values, ticked = []) {
  const boxes = values.map((value) => html("input", { type: "checkbox", checked: ticked.includes(value) && "" }));
  return {
    element: html("fieldset", null, html("legend", null, text), values.map((value, n) => html("label", null, boxes[n], value))),
    read: () => values.filter((_, n) => boxes[n].checked),
  };
}

/** A button that sends a correction without asking for confirmation, since it can be undone. */
const correctionButton = (text, correction, attributes) => button(text, async () => showRefusal(await correct(correction)), attributes);

/** A button that opens a form under its row. `correctionOf` gets the fields' values in their order. */
function formButton(text, fieldsOf, correctionOf) {
  const opener = button(`${text}…`, () => {
    const row = opener.closest(".tools");
    const wasOpen = opener.getAttribute("aria-expanded") === "true";
    closeForm(row);
    if (wasOpen) return;
    opener.setAttribute("aria-expanded", "true");
    row.append(formOf(nodes(fieldsOf()), correctionOf, () => (closeForm(row), opener.focus())));
    const first = row.querySelector("form :is(input, select, textarea)");
    first.focus({ preventScroll: true });
    first.select?.();
    row.querySelector("form").scrollIntoView({ block: "nearest" });
  }, { "aria-expanded": "false" });
  return opener;
}

function closeForm(row) {
  row.querySelector("form")?.remove();
  row.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
}

function formOf(fields, correctionOf, close) {
  const [fault, save] = [html("p", { class: "fault", role: "alert" }), html("button", { class: "primary" }, "Save")];
  const onsubmit = async (event) => {
    event.preventDefault();
    if (save.disabled) return;
    save.disabled = true;
    fault.textContent = (await correct(correctionOf(...fields.filter((each) => each.read).map((each) => each.read())))) ?? "";
    save.disabled = false;
    if (!fault.textContent) close();
  };
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    close();
  };
  return html("form", { onsubmit, onkeydown }, fields.map((each) => each.element ?? each), fault,
    html("div", { class: "group" }, save, button("Cancel", close)));
}

const toolRow = (name, ...tools) => nodes(tools).length > 0 && html("div", { class: "tools", role: "group", "aria-label": name ?? "Correct" }, name && html("span", { class: "label" }, name), tools);
