// Drawing a link: from the chosen event to the next one that is chosen, in any chart, list or passage.

let drawing = null; // The event, and which end of the link it is.

function stopDrawing() {
  drawing = null;
  document.body.classList.remove("linking");
  setAlert("linking");
}

const linkTool = (text, event, end) => button(text, () => {
  drawing = { event, end };
  document.body.classList.add("linking");
  setAlert("linking", `Now choose the ${end === "cause" ? "effect" : "cause"} of ${inQuotes(event.short)}: in the summary, a chart, the text or by searching. `, button("Cancel", stopDrawing));
  showSide(false);
});

onSelection(async () => {
  const other = selectedOf("event");
  if (!drawing || !other || other === drawing.event) return;
  const [cause, effect] = drawing.end === "cause" ? [drawing.event, other] : [other, drawing.event];
  stopDrawing();
  showRefusal(await correct({ do: "SetLink", cause: shownEvent(cause), effect: shownEvent(effect) }));
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  stopDrawing();
  stopExtending();
});
