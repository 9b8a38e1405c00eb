// Links that outlast a rerun. Ids and numbers move when a book is corrected, so a shared address also names its passage:
// `#event=e3&at=120-165-9000-1x2y3z` holds the start, the end, the text's length and a hash of the words that begin there.

const HASHED = 48; // Letters: enough to stand only once in a book.
const LEAST_OVERLAP = 0.5; // Of the shorter of two passages, for them to be the same one.

function hashOf(text, start = 0, end = start + HASHED) {
  let hash = 0x811c9dc5; // FNV-1a.
  for (let n = start; n < Math.min(end, text.length); n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return hash >>> 0;
}

const numbered = (items) => items.map((span) => ({ key: String(span.index + 1), span }));
const stepsOf = (key, spans) => spans.map((span, n) => ({ key, span, n }));

/** For each kind whose keys may change in a rerun, the items that a link can point to. */
const TARGETS = {
  scene: () => numbered(scenes),
  telling: () => numbered(tellings),
  flashback: () => numbered(flashbacks),
  relation: () => numbered(relations),
  action: () => numbered(actions),
  mention: () => numbered(mentions),
  event: () => events.map((event) => ({ key: event.id, span: event })),
  episode: () => episodes.map((episode) => ({ key: episode.id, span: episode })),
  retold: () => events.flatMap((event) => stepsOf(event.id, event.retold)),
  character: () => characters.flatMap((who) => stepsOf(who.id, who.mentions)),
  place: () => settings.flatMap((setting) => stepsOf(setting.id, setting.scenes)),
};
/** These keys are made of names, so one that is still there means the same, and only its passage is looked for. */
const NAMED = ["character", "place", "verb", "together"];

/** A string that tells apart items of one kind that have the same passage, or none. */
function traitOf(kind, item) {
  if (kind === "telling") return String(item.level);
  if (kind === "relation") return [item.a.id, item.kind, item.b.id].join("/");
  if (kind !== "event") return "";
  if (item.start == null) return hashOf(item.text, 0, item.text.length).toString(36);
  const twins = within({ start: item.start, end: item.start + 1 }, toldEvents).filter((other) => other.end === item.end && other.inferred === item.inferred);
  return `${item.inferred ? "inferred" : ""}${twins.indexOf(item) || ""}`;
}

function permalink({ kind, key, n, item, span: shown }) {
  if (!kind) return "#";
  const span = kind === "relation" ? item : shown;
  const at = span && kind !== "search" && nodes([span.start, span.end, book.length, book.text != null && hashOf(book.text, span.start).toString(36)]).join("-");
  const more = Object.entries({ at, is: traitOf(kind, item) }).filter(([, value]) => value);
  return nodes([address(kind, key, n), String(new URLSearchParams(more))]).join("&");
}

/** Where an `at` lies in this text, which may begin at another chapter than the one that it was made for. */
function passageAt(at) {
  const [, from, to, length, hash] = at.match(/^(\d+)-(\d+)-(\d+)(?:-([a-z\d]+))?$/) ?? [];
  const beginning = (start) => ({ start, end: Math.min(start + (to - from), book.length) });
  if (!from || +from > +to) return null;
  if (!hash || book.text == null) return +length === book.length && +from < book.length ? beginning(+from) : null;
  const wanted = parseInt(hash, 36);
  if (+from < book.length && hashOf(book.text, +from) === wanted) return beginning(+from);
  const starts = [];
  for (let start = 0; start < book.length; start++) if (hashOf(book.text, start) === wanted) starts.push(start);
  return starts.length === 1 ? beginning(starts[0]) : null;
}

function closestTo(passage, targets) {
  const common = ({ span }) => Math.min(span.end, passage.end) - Math.max(span.start, passage.start);
  const shorter = ({ span }) => Math.min(span.end - span.start, passage.end - passage.start);
  const joint = ({ span }) => Math.max(span.end, passage.end) - Math.min(span.start, passage.start);
  const near = targets.filter((target) => target.span.start != null && common(target) > 0 && common(target) >= LEAST_OVERLAP * shorter(target));
  return rankBy(near, (target) => common(target) / joint(target))[0];
}

/** The kind, key and `n` that an address means in this report, and a `notice` where that is not quite what was shared. */
function resolveAddress(kind, key, n, { at, is = "" }) {
  if (!at && !is) return { kind, key, n };
  const passage = at && passageAt(at);
  const named = NAMED.includes(kind) && FINDERS[kind](key);
  if (named) return { kind, key, n: (passage && closestTo(passage, stepsOf(key, named.spans))?.n) || 0 };
  if (at && !passage) return { notice: "This link is to a passage that is not in this text. It may be for another book, edition or choice of chapters." };
  const targets = (TARGETS[kind]?.() ?? []).filter(({ span }) => traitOf(kind, span) === is);
  const found = passage ? closestTo(passage, targets) : targets[0];
  if (found) return { kind, ...found, notice: NAMED.includes(kind) && `This link is to “${key}”, which this report no longer has. Its passage now belongs to the ${kind} below.` };
  if (!passage) return {};
  return { kind: "passage", key: `${passage.start}-${passage.end}`, notice: kind !== "passage" && "What this link is to is no longer in the report. This was its passage." };
}
