// The panel beside the tree: what a step did, and the frontier, the queue or the domains that it left.
function add(parent, name, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

// Adds one of a node's drawings. The first shows a dead end's attacks, each as a line from the cause to its victim.
function addDrawing(parent, node, step, at = 0) {
  parent.insertAdjacentHTML("beforeend", trace.pictures[node.picture][at]);
  const drawing = parent.lastElementChild;
  for (const attack of at === 0 && markAt(node, step) ? (node.attacks ?? []) : []) {
    const [from, to] = attack.map((place) => drawing.querySelector(`[data-at="${place}"]`)?.getBBox());
    if (!from || !to) continue;
    const [x, y, dx, dy] = [from.x + from.width / 2, from.y + from.height / 2, to.x - from.x, to.y - from.y];
    const length = Math.hypot(dx, dy), size = Math.min(from.width, from.height);
    const [start, end, head] = [0.42 * size, length - 0.3 * size, 0.2 * size];
    const turn = `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    const d = `M${start} 0H${end - head}M${end} 0l${-head} ${-head / 2}v${head}z`;
    if (length) add(drawing, "path", { class: "attack", d, transform: turn, "stroke-width": size / 14 });
  }
  return drawing;
}

// The steps that list the frontier as it stands: two in a search from both ends.
function frontiersAt(step) {
  const told = steps.slice(beginningOf(step), step + 1).filter((each) => each.frontier);
  return [told.findLast((each) => !each.backward), told.findLast((each) => each.backward)].filter(Boolean);
}

function describeStep(panel, step) {
  const told = steps[step];
  panel.replaceChildren();
  add(panel, "h2", { class: told.event }, told.text);
  if (told.event === "end") {
    if (trace.has_boards) addPictures(panel, bestNode(), step);
    addList(panel, told.remarks);
    return trace.has_boards || addPictures(panel, bestNode(), step);
  }
  if (trace.has_boards && !told.queue) addPictures(panel, nodes[told.node], step);
  if (told.domains) addDomains(panel, step);
  addList(panel, told.is_wipe_out ? steps[step - 1].remarks.slice(-1) : told.remarks);
  if (told.queue) addChips(addHeaded(panel, "queue of arcs", "div"), told.queue, told.waiting);
  for (const frontier of frontiersAt(step)) addFrontier(panel, frontier, step);
  if (trace.players.length) addWindows(panel, nodes[told.node], step);
  if (!trace.has_boards || told.queue) addPictures(panel, nodes[told.node], step);
}

function describeNode(panel, node, step) {
  const own = node.steps.filter((at) => at <= step);
  panel.replaceChildren();
  add(panel, "h2", {}, titleOf(node).endsWith("…") ? node.label : titleOf(node));
  if (trace.has_boards) addPictures(panel, node, step);
  const path = pathTo(node).slice(1).map((each) => each.label).join(", ");
  const facts = { ...factsAt(node, step), mark: markAt(node, step), depth: String(node.depth), path };
  const list = add(panel, "dl", { class: "facts" });
  for (const [name, value] of Object.entries(facts).filter(([, value]) => value)) {
    add(list, "dt", {}, name);
    add(list, "dd", {}, value);
  }
  if (steps[own.at(-1)]?.domains) addDomains(panel, own.at(-1));
  const cause = markAt(node, step) === "pruned" && !own.includes(node.marked) ? [node.marked] : [];
  addList(panel, [...own, ...cause].flatMap((at) => [steps[at].text, ...steps[at].remarks]));
  if (!trace.has_boards) addPictures(panel, node, step);
}

function addHeaded(panel, heading, name, attributes) {
  add(panel, "h3", {}, heading);
  return add(panel, name, attributes);
}

function addList(panel, lines) {
  const list = lines.length && add(panel, "ul");
  for (const line of lines) add(list, "li", {}, line);
}

function addChips(parent, texts, size = texts.length) {
  for (const text of texts) add(parent, "span", { class: "chip" }, text);
  if (size > texts.length || !size) add(parent, "small", {}, size ? `and ${size - texts.length} more` : "empty");
}

function addPictures(panel, node, step) {
  trace.pictures[node?.picture]?.forEach((_, at) => addDrawing(add(panel, "div", { class: "scroll" }), node, step, at));
}

function addTable(panel, heading, name, columns, rows) {
  const table = addHeaded(panel, heading, "table", { class: `frontier ${name}` });
  const head = add(table, "tr");
  for (const column of columns) add(head, "th", {}, column);
  for (const { cells, isNew } of rows) {
    const row = add(table, "tr", { class: isNew ? "new" : "" });
    for (const cell of cells) add(row, "td", {}, cell ?? "");
  }
}

function addFrontier(panel, told, step) {
  const waiting = told.frontier.map((number) => nodes[number]);
  const keys = ["g", "h", "f"].filter((key) => key in nodes[0].facts);
  const rows = waiting.map((node) => ({ cells: [node.name, ...keys.map((key) => node.facts[key])], isNew: node.made === step }));
  addTable(panel, `${told.backward ? "backward " : ""}frontier, next first`, "", ["state", ...keys], rows);
  if (told.waiting > waiting.length || !told.waiting) add(panel, "small", {}, told.waiting ? `and ${told.waiting - waiting.length} more` : "empty");
}

function addWindows(panel, node, step) {
  const keys = ["value", "alpha", "beta"].filter((key) => key === "value" || key in nodes[0].facts);
  const rows = pathTo(node).map((each) => ({ cells: [titleOf(each), ...keys.map((key) => factsAt(each, step)[key])], isNew: each === node }));
  addTable(panel, "on the path", "windows", ["node", ...["v", "α", "β"].slice(0, keys.length)], rows);
}

// The values that the step removed are struck out. Of many variables, those that it changed come first.
function addDomains(panel, step) {
  const domains = Object.assign([], ...steps.slice(0, step + 1).map((each) => each.domains));
  const lost = steps[steps[step].is_wipe_out ? step - 1 : step].lost;
  const rows = trace.variables.map((name, at) => ({ name, values: domains[at], gone: lost.flatMap(([own, values]) => (own === name ? values : [])) }));
  if (rows.length > 16) rows.sort((a, b) => !!b.gone.length - !!a.gone.length);
  const table = addHeaded(panel, "remaining values", "table", { class: "domains" });
  for (const { name, values, gone } of rows.slice(0, 200)) {
    const row = add(table, "tr", { class: values.length ? "" : "wiped" });
    add(row, "th", {}, name);
    const cell = add(row, "td");
    for (const value of values) add(cell, "span", { class: "chip" }, value);
    for (const value of gone) add(cell, "del", { class: "chip" }, value);
  }
  if (rows.length > 200) add(panel, "small", {}, `and ${rows.length - 200} more`);
}
