// What is selected. It lives in the address, as in `#event=e3` or `#character=della&n=4`, so that it can be shared.
// sharing.js adds the passage to that address.

/** For each kind of selection, a function that finds the item by its key. With `spans`, `n` steps through several passages. */
const FINDERS = {
  scene: (key) => scenes[key - 1],
  telling: (key) => tellings[key - 1],
  flashback: (key) => flashbacks[key - 1],
  relation: (key) => relations[key - 1],
  place(key) {
    const setting = settings.find((each) => each.id === key);
    return setting && { setting, spans: setting.scenes };
  },
  retold(key) {
    const event = events.find((each) => each.id === key);
    return event?.retold.length && { event, spans: event.retold };
  },
  action: (key) => actions[key - 1],
  mention: (key) => mentions[key - 1],
  event: (key) => events.find((event) => event.id === key),
  episode: (key) => episodes.find((episode) => episode.id === key),
  character(key) {
    const who = characters.find((who) => who.id === key);
    return who && { who, spans: who.mentions };
  },
  verb(key) {
    const who = characters.find((who) => key.startsWith(`${who.id}/`));
    const spans = who?.actions.filter((action) => `${who.id}/${action.verb}` === key);
    return spans?.length && { who, spans };
  },
  together(key) {
    const [who, other] = key.split("/").map((id) => characters.find((who) => who.id === id));
    return who && other && { who, other, spans: scenesOfPair(who, other) };
  },
  passage(key) {
    const [start, end] = key.split("-").map(Number);
    return start < end && end <= book.length && { start, end };
  },
  search: (key) => key.trim() && search(key),
};

let selected = {};
const watchers = [];
const onSelection = (watcher) => watchers.push(watcher);
const selectedOf = (kind) => (selected.kind === kind ? selected.item : undefined);

const address = (kind, key, n = 0) => `#${new URLSearchParams(n ? { [kind]: key, n: n + 1 } : { [kind]: key })}`;
const toScene = (scene) => address("scene", scene.index + 1);
const toTelling = (telling) => address("telling", telling.index + 1);
const toFlashback = (flashback) => address("flashback", flashback.index + 1);
const toRelation = (relation) => address("relation", relation.index + 1);
const toPlace = (setting, n) => address("place", setting.id, n);
const toEvent = (event) => address("event", event.id);
const toEpisode = (episode) => address("episode", episode.id);
const toCharacter = (who) => address("character", who.id);
const toAction = (action) => address("action", action.index + 1);
const toPair = (who, other, n) => address("together", `${who.id}/${other.id}`, n);
const toMention = (mention) => address("mention", mention.index + 1);

const anchorElement = (hash) => /^#[a-z]+$/.test(hash) && byId(hash.slice(1));

function selectionAt(hash) {
  const parameters = new URLSearchParams(hash.slice(1));
  const asked = Object.keys(FINDERS).find((name) => parameters.has(name));
  const { kind, key, n: step = 0, notice } = asked ? resolveAddress(asked, parameters.get(asked), (parseInt(parameters.get("n")) || 1) - 1, Object.fromEntries(parameters)) : {};
  const item = kind && FINDERS[kind](key);
  if (!item) return { notice: notice || (hash.length > 1 && !anchorElement(hash) && "This link matches nothing in this report. The book may have been corrected or analysed again since.") };
  const n = item.spans ? clamp(step, 0, item.spans.length - 1) : 0;
  const span = item.spans ? item.spans[n] : kind === "relation" ? item.evidence ?? undefined : item.start == null ? undefined : item;
  return { kind, key, notice, item, n, span, scene: span && sceneAt(span.start), who: item.who };
}

/**
 * Select what the address names. `origin` is the element that was used; it is null when the address itself changed.
 * With `replaceHistory` it adds no history entry, and with `quiet` it does not open the panel on a narrow screen.
 */
function select(hash, origin, { replaceHistory = false, quiet = false } = {}) {
  const previous = selected;
  selected = selectionAt(hash);
  const link = permalink(selected);
  if (origin && link !== location.hash) {
    try {
      history[replaceHistory ? "replaceState" : "pushState"](null, "", link);
    } catch {
      // A notebook's frame has no address to change.
    }
  }
  const [side, reader, section, chart] = ["#side, .bar", "#reader", "main > section", ".chart"].map((part) => origin?.closest(part));
  const from = { origin, quiet, side, reader, section, chart };
  from.stepping = Boolean(origin) && previous.kind === selected.kind && previous.key === selected.key && previous.n !== selected.n;
  for (const watcher of watchers) watcher(from);
}
