// The plot from report/data.py, with indices turned into references, and the ways to look things up in it.
// All the page's scripts share one scope, in the order that report/__init__.py lists them.
// An item's `index` is its index in its list, except that an event's is its Expert Index: events have `toldRank` and `storyRank`.
// A `setting` is a place of the story.

const book = JSON.parse(byId("plot").textContent);
const { characters, scenes, tellings, flashbacks, relations, events, episodes, tracks, glossary } = book;
const settings = book.places;
const COLOURED = 6; // As many as palette.py has colours.

/** How many of the items, which are sorted by start, start before the offset. */
function countBefore(items, offset) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

const within = (span, items) => items.slice(countBefore(items, span.start), countBefore(items, span.end));
const lastAt = (offset, items) => items[countBefore(items, Math.floor(offset) + 1) - 1];
const sceneAt = (offset) => lastAt(offset, scenes);
const middleOf = (span) => (span.start + span.end) / 2;
/** The character with this index. Anything else, such as a lemma or null, stays as it is. */
const resolveCharacter = (value) => (typeof value === "number" ? characters[value] : value);
const nameOf = (value) => value?.name ?? value;

characters.forEach((who, rank) => {
  const colour = `var(--cast-${rank < COLOURED ? rank : "minor"})`;
  Object.assign(who, { rank, colour, scenes: [], mentions: [], actions: [], tellings: [] });
});
for (const setting of settings) setting.scenes = [];
flashbacks.forEach((flashback, index) => (flashback.index = index));
relations.forEach((relation, index) => Object.assign(relation, { index, a: resolveCharacter(relation.a), b: resolveCharacter(relation.b) }));
scenes.forEach((scene, index) => {
  const around = lastAt(middleOf(scene), flashbacks);
  const isEarlier = around && 2 * (Math.min(around.end, scene.end) - Math.max(around.start, scene.start)) > scene.end - scene.start;
  Object.assign(scene, { index, present: scene.present.map(resolveCharacter), setting: settings[scene.setting], flashback: isEarlier ? around : null });
  scene.setting?.scenes.push(scene);
  for (const who of scene.present) who.scenes.push(scene);
});
const presentCharacters = characters.filter((who) => who.scenes.length);
book.chapters.forEach((chapter, index) => (chapter.title ||= String(index + 1)));

tellings.forEach((telling, index) => {
  Object.assign(telling, { index, teller: resolveCharacter(telling.teller) });
  telling.teller?.tellings.push(telling);
});

const mentions = book.mentions.map(([start, end, who, pronoun, certainty], index) => ({ start, end, who: resolveCharacter(who), pronoun, certainty, index }));
for (const mention of mentions) mention.who.mentions.push(mention);

const directSpeech = book.speech.map(([start, end, who]) => ({ start, end, who: resolveCharacter(who) }));
const speeches = directSpeech.filter(({ who }) => who);

const actions = book.actions.map(([start, end, subject, verb, object, valence, arousal], index) => (
  { start, end, subject: resolveCharacter(subject), verb, object: resolveCharacter(object), valence, arousal, index }
));
for (const action of actions) action.subject?.actions?.push(action);

events.forEach((event, toldRank) => Object.assign(event, { toldRank, agent: resolveCharacter(event.agent), incoming: [], outgoing: [], pruned: [] }));
for (const link of [...book.links, ...book.pruned]) {
  Object.assign(link, { cause: events[link.cause], effect: events[link.effect] });
  link.cause[link.pruned_by ? "pruned" : "outgoing"].push(link);
  link.effect[link.pruned_by ? "pruned" : "incoming"].push(link);
}
const isCausal = (link) => link.kind === "causal";
const isPossible = (link) => link.kind === "possible";
const toldEvents = events.filter((event) => event.start != null).sort((a, b) => a.start - b.start);
const inStoryOrder = events.every((event) => event.order != null) ? rankBy(events, (event) => -event.order) : [];
inStoryOrder.forEach((event, rank) => (event.storyRank = rank));
const isReordered = toldEvents.length > 1 && inStoryOrder.some((event, rank) => event.toldRank !== rank);
const eventsByImportance = rankBy(events, (event) => event.turning + event.importance);

episodes.forEach((episode, index) => {
  episode.number = index + 1;
  episode.events = episode.events.map((number) => Object.assign(events[number], { episode }));
  const told = episode.events.filter((event) => event.start != null);
  if (told.length) Object.assign(episode, { start: lowest(told.map((e) => e.start)), end: highest(told.map((e) => e.end)) });
});

/** A citation such as "Chapter III · p. 7", with whichever parts the source has. */
function citation(span) {
  if (span?.start == null) return "";
  const chapter = lastAt(span.start, book.chapters);
  const [first, last] = [span.start, Math.max(span.start, span.end - 1)].map((offset) => lastAt(offset, book.pages));
  const pages = first && (first === last ? `p. ${first.label}` : `pp. ${first.label}–${last.label}`);
  return nodes([chapter && span.start < chapter.end && chapter.name, pages]).join(" · ");
}

const wordingOf = (start, end) => book.text?.slice(Math.max(start, 0), end).replace(/\s+/g, " ") ?? "";
const inQuotes = (words) => (/^["“”„«»]|["“”„«»]$/.test(words) ? words : `“${words}”`);
/** Notes to show with an event: the passage that it was inferred from, and the alternative that was not chosen. */
const notesOn = (event) => nodes([
  event.inferred && event.start != null && book.text != null && `Inferred from: ${inQuotes(wordingOf(event.start, event.end))}`,
  event.not_chosen && `Not chosen: ${event.not_chosen}`,
]);
const tripleOf = (action) => nodes([nameOf(action.subject), action.verb, nameOf(action.object)]).join(" · ");
const stereotypeOf = (who) => nodes([who.narrator && "narrator", who.role, who.polarity, who.gender]).join(", ");

/**
 * The characters, places, events and passages that hold the words, whatever their case, line breaks and quotation marks.
 * A query in quotation marks finds whole words only.
 */
function search(query) {
  const whole = query.trim().match(/^["“„](.*\S.*)["”“]$/)?.[1];
  const letters = (whole ?? query).trim().normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\s+/g, "\\s+").replace(/['’‘]/g, "['’‘]").replace(/["“”„»«]/g, '["“”„»«]');
  const source = whole ? `(?<![\\p{L}\\p{N}])${letters}(?![\\p{L}\\p{N}])` : letters;
  const pattern = new RegExp(source, "iu");
  const found = (book.text ?? "").matchAll(new RegExp(source, "giu"));
  return {
    query,
    whole,
    characters: characters.filter((who) => [who.name, ...who.aliases].some((name) => pattern.test(name))),
    settings: settings.filter(({ name, aliases }) => [name, ...aliases].some((each) => pattern.test(each))),
    events: events.filter((event) => pattern.test(event.text)),
    spans: Array.from(found, (hit) => ({ start: hit.index, end: hit.index + hit[0].length })),
  };
}
