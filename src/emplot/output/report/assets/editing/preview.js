// A saved wording or link is drawn at once. The whole new result follows, which for a novel takes a second or two.

const eventOf = ({ id }) => events.find((event) => event.id === id);

const PREVIEWS = {
  RewordEvent({ event, text }) {
    Object.assign(eventOf(event), { text, short: text, quoted: false, origin: "user", statement: null });
    showTurningPoints();
    showSummary();
  },
  SetLink({ reason = "", drop, ...ends }) {
    const [cause, effect] = [ends.cause, ends.effect].map(eventOf);
    const made = drop ? [] : [{ cause, effect, kind: "causal", score: 1, reason, step: "user", origin: "user" }];
    const replaced = (links) => [...links.filter((link) => link.cause !== cause || link.effect !== effect), ...made];
    [book.links, cause.outgoing, effect.incoming] = [book.links, cause.outgoing, effect.incoming].map(replaced);
  },
};

function preview(correction) {
  if (!PREVIEWS[correction.do]) return;
  PREVIEWS[correction.do](correction);
  redrawCausal();
  redrawMap();
  showDetails({ inPlace: true });
}
