// The search tree: what each node says at a step, which nodes are in sight, and where they go.
const trace = JSON.parse(document.getElementById("trace").textContent);
const steps = trace.steps;
const LAST = steps.length - 1;
const nodes = trace.nodes.map((node, number) => ({ ...node, number, children: [], steps: [], size: 0, isOpen: false }));
const SYMBOLS = { alpha: "α", beta: "β" };
const LETTER = 8.2, LINE = 17, GAP = 10, THUMBNAIL = 76;
// How much a node shows, from the most to the least.
const DETAILS = [{ picture: THUMBNAIL, drop: 28 }, { picture: 0, drop: 26 }, { picture: 0, drop: 17, isOneLine: true }].slice(trace.thumbnails ? 0 : 1);

for (const node of nodes) {
  node.parent = nodes[node.parent] ?? null;
  node.parent?.children.push(node);
}
for (const { parent, size } of reversed(nodes)) if (parent) parent.size += size + 1;
steps.forEach((step, at) => nodes[step.node]?.steps.push(at));
// Each iteration or restart grows a tree of its own.
const beginnings = steps.flatMap((step, at) => (["start", "restart"].includes(step.event) && !step.backward ? [at] : []));
const beginningOf = (step) => beginnings.findLast((at) => at <= step) ?? 0;
const roots = nodes.filter((node) => !node.parent);
const rootsAt = (step) => roots.filter((root) => beginningOf(root.made) === beginningOf(step));

function* reversed(items) {
  for (let at = items.length - 1; at >= 0; at--) yield items[at];
}

function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path.reverse();
}

// The end of the plan or of the best line, or the last solution.
function bestNode() {
  const marked = (mark) => nodes.findLast((node) => node.mark === mark);
  return marked("solution") ?? marked("best") ?? rootsAt(LAST)[0];
}

function factsAt(node, step) {
  const facts = Object.assign({}, node.facts, ...node.steps.filter((at) => at <= step).map((at) => steps[at].facts));
  if (node.marked > step) delete facts.why;
  return facts;
}

function markAt(node, step) {
  return node.marked <= step ? node.mark : "";
}

function titleOf(node) {
  const isNamed = node.name && node.name.length <= 22 && (trace.kind === "search" ? node.name.length <= 12 || !node.name.startsWith("(") : !node.parent);
  const title = isNamed ? node.name : node.label;
  return title.length > 24 ? `${title.slice(0, 23)}…` : title;
}

function linesOf(node, step, detail) {
  const facts = factsAt(node, step);
  const line = (...names) => names.filter((name) => name in facts).map((name) => `${SYMBOLS[name] ?? name}=${facts[name]}`).join(" ");
  const side = node.children.length ? (["▲", "▼", "●"][[...trace.players, "chance"].indexOf(facts.mover)] ?? "") : "";
  const turn = facts.expanded ? `#${facts.expanded}` : "";
  const title = [side, titleOf(node), turn].filter(Boolean).join(" ") + (facts.value ? `: ${facts.value}` : "");
  const isInner = node.children.length > 0;
  if (detail.isOneLine) {
    const window = isInner && facts.alpha ? `[${facts.alpha}, ${facts.beta}]` : "";
    return [[title, window, line(facts.f ? "f" : "g")].filter(Boolean).join(" ")];
  }
  const costs = line("g", "h", "f").length > 16 ? [line("g", "h"), line("f")] : [line("g", "h", "f")];
  return [title, isInner ? line("alpha", "beta") : "", ...costs, facts.why].filter(Boolean);
}

// A box has room for all that its node will ever say, so that nothing moves while the search is replayed.
function measure(node, detail) {
  if (node.measuredFor === detail) return;
  const versions = [...node.steps.filter((at) => Object.keys(steps[at].facts).length), LAST].map((at) => linesOf(node, at, detail));
  const picture = node.picture === null ? 0 : detail.picture;
  node.width = Math.max(picture, 16, ...versions.flat().map((line) => line.length * LETTER)) + 15;
  node.height = Math.max(...versions.map((lines) => lines.length)) * LINE + 8 + (picture && picture + 3);
  node.measuredFor = detail;
}

const openChildren = (node) => (node.isOpen ? node.children : []);

// Places the nodes that are in sight at some step. A subtree slides left until it meets the outline of those before it.
// The nodes of `upright` stand straight above one another.
function layOut(step, detail, upright = []) {
  const tops = rootsAt(step);
  const shown = [...tops];
  for (const node of shown) shown.push(...openChildren(node));
  for (const node of reversed(shown)) {
    measure(node, detail);
    node.outline = [[-node.width / 2, node.width / 2], ...sideBySide(openChildren(node), upright[node.depth + 1])];
  }
  sideBySide(tops);
  const heights = [];
  for (const node of shown) heights[node.depth] = Math.max(heights[node.depth] ?? 0, node.height);
  for (const node of shown) {
    node.x = (node.parent?.x ?? 0) + node.offset;
    node.y = node.parent ? node.parent.y + heights[node.depth - 1] + detail.drop : GAP;
  }
  return shown;
}

// Sets the siblings' offsets about their middle, or about one of them, and gives their edges, level by level.
function sideBySide(siblings, centre) {
  const edges = [];
  for (const node of siblings) {
    node.offset = Math.max(0, ...edges.slice(0, node.outline.length).map(([, right], level) => right + GAP - node.outline[level][0]));
    node.outline.forEach(([left, right], level) => (edges[level] = [edges[level]?.[0] ?? left + node.offset, right + node.offset]));
  }
  const middle = siblings.includes(centre) ? centre.offset : (siblings.at(-1)?.offset ?? 0) / 2;
  for (const node of siblings) node.offset -= middle;
  return edges.map(([left, right]) => [left - middle, right - middle]);
}

function extent(shown) {
  const left = Math.min(...shown.map((node) => node.x - node.width / 2)) - GAP;
  const right = Math.max(...shown.map((node) => node.x + node.width / 2)) + GAP;
  return { left, width: right - left, height: Math.max(...shown.map((node) => node.y + node.height)) + 2 * GAP };
}

// Chooses the most detail in which the whole tree fits, or else at least its best line. Then it opens that line, and the
// shallowest other nodes for as long as they fit.
function openToFit(width, height) {
  const line = pathTo(bestNode());
  const fits = (detail, wide) => {
    const box = extent(layOut(LAST, detail));
    return box.width <= wide && box.height <= height;
  };
  const open = (isOpen) => nodes.forEach((node) => (node.isOpen = isOpen(node)));
  open(() => true);
  const whole = nodes.length <= 400 && DETAILS.find((detail) => !detail.isOneLine && fits(detail, width));
  if (whole) return { detail: whole, upright: [] };
  open((node) => !node.parent || line.includes(node));
  const detail = DETAILS.find((each) => fits(each, Infinity)) ?? DETAILS.at(-1);
  const reached = extent(layOut(LAST, detail));
  const wanted = nodes.filter((node) => node.children.length && !node.isOpen && node.made >= beginningOf(LAST));
  for (const node of wanted.sort((a, b) => a.depth - b.depth).slice(0, 200)) {
    node.isOpen = node.parent.isOpen;
    const box = extent(layOut(LAST, detail));
    if (box.width > Math.max(width, reached.width) || box.height > Math.max(height, reached.height)) node.isOpen = false;
  }
  return { detail, upright: extent(layOut(LAST, detail)).width > width ? line : [] };
}
