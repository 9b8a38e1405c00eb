// Relations: their words, the named edges of the network, and their lists.

const ALONG_EDGE = [0.5, 0.6, 0.4, 0.7, 0.3, 0.78, 0.22]; // Where on its line an edge's name may stand, the best first.
const BENDS = [0, 30, -30, 56, -56]; // Pixels by which an edge's control point may lie beside its middle, the best first.
const CLEARANCE = 9; // Pixels between an edge and a circle that is not its own.
const EDGE_TYPE = 11;
const LIFTS = [8, -8]; // Pixels from a line to the middle of its name: above it, or else below.
const LONGEST_EVIDENCE = 400; // Letters.
const ORIGINS = { llm: "found by a language model", user: "yours" };
const OF_A_PAIR = { sibling: "siblings", spouse: "spouses", kin: "kin", lover: "lovers", friend: "friends", enemy: "enemies" };
const OF_THE_OTHER = { parent: "child", employer: "employee" };

const isDirected = (relation) => relation.kind in OF_THE_OTHER;
const involves = (relation, who) => relation.a === who || relation.b === who;
const relationsBetween = (who, other) => relations.filter((relation) => involves(relation, who) && involves(relation, other));
const relationInWords = ({ a, b, kind }) => capitalise(kind in OF_A_PAIR ? `${a.name} and ${b.name}: ${OF_A_PAIR[kind]}` : `${a.name}: ${kind} of ${b.name}`);
/** What the other is to this character. */
const kindTo = (who, relation) => (isDirected(relation) && relation.a === who ? OF_THE_OTHER[relation.kind] : relation.kind);

function stretchInWords({ start, end }) {
  const at = (offset) => (hasChapters && lastAt(offset, book.chapters)?.name) || `scene ${(sceneAt(offset)?.index ?? 0) + 1}`;
  return nodes([start > 0 && `from ${at(start)}`, end < book.length && `until ${at(end - 1)}`]).join(" ") || "throughout";
}

const relationItem = (relation) => listEntry(toRelation(relation), relationInWords(relation), stretchInWords(relation), ORIGINS[relation.origin],
  book.text != null && relation.evidence && inQuotes(openingOf(relation.evidence, LONGEST_EVIDENCE)), citation(relation.evidence));

/** The boxes of a name that lies along a line, a few letters each, so that a slanting one claims no more room than it takes. */
function boxesAlong({ x, y, angle, lift }, length) {
  const steps = Math.ceil(length / 10);
  return Array.from({ length: steps }, (_, n) => {
    const along = ((n + 0.5) / steps - 0.5) * length;
    const [centre, level] = [x + along * Math.cos(angle) + lift * Math.sin(angle), y + along * Math.sin(angle) - lift * Math.cos(angle)];
    return { left: centre - 5, right: centre + 5, top: level - 5, bottom: level + 5 };
  });
}

/** A curve that keeps clear of other characters' circles, since it would seem to be theirs. `at` gives a point and its direction. */
function edgeCurve(from, to, spots) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const others = [...spots.values()].filter((spot) => spot !== from && spot !== to);
  const curves = BENDS.map((bend) => {
    const [bx, by] = [dy, -dx].map((side) => (side * bend) / (Math.hypot(dx, dy) || 1));
    const at = (t) => ({
      x: tenth(from.x + t * dx + 2 * t * (1 - t) * bx), y: tenth(from.y + t * dy + 2 * t * (1 - t) * by),
      angle: Math.atan2(dy + 2 * (1 - 2 * t) * by, dx + 2 * (1 - 2 * t) * bx),
    });
    const points = Array.from({ length: 40 }, (_, n) => at((n + 0.5) / 40));
    const room = lowest(others.map((spot) => lowest(points.map(({ x, y }) => Math.hypot(x - spot.x, y - spot.y))) - spot.r), CLEARANCE);
    return { d: `M${from.x} ${from.y}Q${tenth(from.x + dx / 2 + bx)} ${tenth(from.y + dy / 2 + by)} ${to.x} ${to.y}`, at, room };
  });
  return rankBy(curves, (curve) => curve.room)[0];
}

/** A line for each pair that has a relation, dashed if they share no scene, and its name wherever that covers nothing `taken`. */
function namedEdges(holding, spots, taken, focus) {
  const drawable = holding.filter(({ a, b }) => spots.has(a) && spots.has(b));
  const pairs = groupBy(drawable, ({ a, b }) => Math.min(a.rank, b.rank) * characters.length + Math.max(a.rank, b.rank));
  const urgency = (own) => 2 * characters.length * (own.includes(selectedOf("relation")) + involves(own[0], focus)) - own[0].a.rank - own[0].b.rank;
  const edges = rankBy(pairs.values(), urgency).map((own) => {
    const [left, right] = [own[0].a, own[0].b].sort((p, q) => spots.get(p).x - spots.get(q).x);
    const curve = edgeCurve(spots.get(left), spots.get(right), spots);
    const name = (relation) => (!isDirected(relation) ? relation.kind : relation.a === left ? `${relation.kind} of →` : `← ${relation.kind} of`);
    const text = [...new Set(own.map(name))].join(", ");
    const free = LIFTS.flatMap((lift) => ALONG_EDGE.map((t) => ({ ...curve.at(t), lift }))).map((at) => ({ ...at, boxes: boxesAlong(at, widthOf(text, EDGE_TYPE)) }))
      .find(({ boxes }) => boxes.every((each) => isClear(each, taken)));
    taken.push(...(free?.boxes ?? []));
    const classes = ["relation", own.includes(selectedOf("relation")) && "selected", focus && !involves(own[0], focus) && "dim"];
    const link = (...children) => svg("a", { href: toRelation(own.at(-1)), tabindex: -1, class: classes },
      svg("title", null, own.map((relation) => `${relationInWords(relation)}, ${stretchInWords(relation)}`).join("\n")), children);
    const meet = left.scenes.some((scene) => scene.present.includes(right));
    return {
      line: link(path(curve.d, ["stroked", !meet && "apart"])),
      name: free && link(svg("g", { transform: `translate(${free.x} ${free.y}) rotate(${tenth((free.angle * 180) / Math.PI)})` }, label(0, 3 - free.lift, text, "middle", "halo"))),
    };
  });
  return [edges.map((edge) => edge.line), edges.map((edge) => edge.name)];
}

fillList("relation-list", "Relations, with their passages", rankBy(relations, ({ a, b }) => -a.rank - b.rank).map(relationItem));
