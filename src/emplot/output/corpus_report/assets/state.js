// What is chosen. It lives in the address, as in `#book=carmilla&against=dracula&feature=fear`, and everything is drawn from there.

const SECTIONS = [...document.querySelectorAll("main > section")].map((section) => section.id);
const booksByName = new Map(books.map((entry) => [entry.name, entry]));
const watchers = [];
let addressParameters = new URLSearchParams();
let state = {};

/** Call `act` whenever one of these parts of the state changes. */
const watch = (keys, act) => watchers.push({ keys, act });

function stateAt(parameters) {
  const [name, against, colour, feature, part] = ["book", "against", "colour", "feature", "part"].map((key) => parameters.get(key));
  const first = booksByName.get(name) ?? alphabetical[0];
  const second = booksByName.get(against) ?? books[first.neighbours[0]?.index] ?? first;
  const unknown = [!booksByName.has(name) && name, !booksByName.has(against) && against, !colourings.has(colour) && colour, !features.includes(feature) && feature];
  return {
    first,
    second,
    colour: [colour, data.column, "words"].find((column) => colourings.has(column)),
    feature: features.includes(feature) ? feature : null,
    find: parameters.get("find") ?? "",
    open: parameters.get("open") ?? "",
    part: SECTIONS.find((section) => section === part || parameters.has(section)),
    unknown: formatList(nodes(unknown).map((word) => `“${word}”`)),
  };
}

function showAddress() {
  const previous = state;
  addressParameters = new URLSearchParams(location.hash.slice(1));
  state = stateAt(addressParameters);
  for (const { keys, act } of watchers) if (keys.some((key) => state[key] !== previous[key])) act();
}

/** The address with these changes. An empty value takes a key away. */
function addressWith(changes) {
  const entries = Object.entries({ ...Object.fromEntries(addressParameters), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

/** Apply the changes to the address and redraw. With `replaceHistory`, no history entry is added. */
function go(changes, { replaceHistory = false } = {}) {
  const hash = addressWith(changes);
  if (hash !== (location.hash || "#")) history[replaceHistory ? "replaceState" : "pushState"](null, "", hash);
  showAddress();
}

function goTo(part, changes = {}) {
  go({ ...changes, part });
  byId(part).scrollIntoView();
  byId(part).focus({ preventScroll: true });
}

// The changes that choose these books. The feature is reset, since another pair is alike for other reasons.
const changesToChoose = (first, second) => ({ book: first.name, against: second?.name, feature: null });
