// The search tree: which nodes are in sight, what each says, and where it goes.
const trace = JSON.parse(document.getElementById("trace").textContent);
const nodes = trace.nodes.map((node, number) => ({ ...node, number, facts: new Map(node.facts), children: [] }));
const roots = nodes.filter((node) => node.parent === null);
const SYMBOLS = { alpha: "α", beta: "β" };
const LETTER = 8.6, LINE = 19, GAP = 12, DROP = 38;
const THUMBNAIL = trace.thumbnails ? 76 : 0;

for (const node of nodes) {
  node.parent = nodes[node.parent] ?? null;
  node.parent?.children.push(node);
  Object.assign(node, { size: 0, finished: node.number, isOpen: false });
}
for (const { parent, size, finished } of reversed(nodes)) {
  if (parent) Object.assign(parent, { size: parent.size + size + 1, finished: Math.max(parent.finished, finished) });
}

function* reversed(items) {
  for (let at = items.length - 1; at >= 0; at--) yield items[at];
}

function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.unshift(node);
  return path;
}

// While the search is replayed, a node's value and its place on the best line wait until they are known.
function factsAt(node, step) {
  return [...node.facts].filter(([name]) => name !== "value" || node.finished <= step);
}

function markAt(node, step) {
  return node.mark === "best" && step < nodes.length - 1 ? "" : node.mark;
}

function linesOf(node, step) {
  const facts = new Map(factsAt(node, step));
  const line = (...names) => names.filter((name) => facts.has(name)).map((name) => `${SYMBOLS[name] ?? name}=${facts.get(name)}`).join(" ");
  const side = ["▲ ", "▼ ", "● "][[...trace.players, "chance"].indexOf(facts.get("mover"))] ?? "";
  const label = node.label.length > 22 ? `${node.label.slice(0, 21)}…` : node.label || "start";
  const value = `${side}${facts.get("value") ?? ""}`.trim();
  const turn = facts.has("expanded") ? `#${facts.get("expanded")}` : "";
  return [label, value, line("alpha", "beta"), line("g", "h"), line("visits"), `${line("f")} ${turn}`.trim()].filter(Boolean);
}

function childrenAt(node, step) {
  return node.isOpen ? node.children.filter((child) => child.number <= step) : [];
}

// Gives each node in sight a box. A subtree slides left until it meets the outline of those before it.
function layOut(step) {
  const shown = roots.filter((root) => root.number <= step);
  for (const node of shown) shown.push(...childrenAt(node, step));
  for (const node of shown) {
    node.lines = linesOf(node, step);
    node.width = Math.max(THUMBNAIL, 28, ...node.lines.map((line, at) => line.length * LETTER * (at ? 1 : 1.15))) + 14;
    node.height = node.lines.length * LINE + 12 + (node.picture === null ? 0 : THUMBNAIL);
  }
  for (const node of reversed(shown)) {
    node.outline = [[-node.width / 2, node.width / 2], ...sideBySide(childrenAt(node, step))];
  }
  sideBySide(shown.filter((node) => !node.parent));
  const pitch = Math.max(...shown.map((node) => node.height)) + DROP;
  for (const node of shown) Object.assign(node, { x: (node.parent?.x ?? 0) + node.offset, y: node.depth * pitch });
  return shown;
}

// Sets the siblings' offsets about their middle, and gives their left and right edges, level by level.
function sideBySide(siblings) {
  const edges = [];
  for (const node of siblings) {
    node.offset = Math.max(0, ...edges.slice(0, node.outline.length).map(([, right], level) => right + GAP - node.outline[level][0]));
    node.outline.forEach(([left, right], level) => (edges[level] = [edges[level]?.[0] ?? left + node.offset, right + node.offset]));
  }
  const middle = (siblings.at(-1)?.offset ?? 0) / 2;
  for (const node of siblings) node.offset -= middle;
  return edges.map(([left, right]) => [left - middle, right - middle]);
}

// Opens the best line first and then the shallowest nodes, for as long as the tree stays legible.
function openToFit(width, height) {
  const isOnLine = new Set(nodes.filter((node) => ["best", "solution"].includes(node.mark)).flatMap(pathTo));
  const wanted = nodes.filter((node) => node.children.length);
  wanted.sort((a, b) => isOnLine.has(b) - isOnLine.has(a) || a.depth - b.depth);
  let reached = 0;
  for (const node of wanted.slice(0, 300)) {
    node.isOpen = !node.parent || node.parent.isOpen;
    const box = extent(layOut(nodes.length - 1));
    const allowance = isOnLine.has(node) ? 1.5 * width : Math.max(width, reached);
    if (node.parent && (box.width > allowance || box.height > height)) node.isOpen = false;
    else reached = box.width;
  }
}

function extent(shown) {
  const left = Math.min(...shown.map((node) => node.x - node.width / 2)) - GAP;
  const right = Math.max(...shown.map((node) => node.x + node.width / 2)) + GAP;
  return { left, width: right - left, height: Math.max(...shown.map((node) => node.y + node.height)) + 3 * GAP };
}
