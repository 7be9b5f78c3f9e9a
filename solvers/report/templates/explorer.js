// Draws the search tree, and answers the pointer and the buttons.
{
  const section = document.getElementById("explorer");
  const canvas = document.getElementById("tree");
  const layer = canvas.firstChild;
  const LEGIBLE = 0.75;
  const camera = { x: 0, y: 0, zoom: 1 };
  let step = nodes.length - 1;
  let chosen = roots[0];
  let shown = [];

  function add(parent, name, attributes = {}, text = "") {
    const element = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.textContent = text;
    return element;
  }

  function draw() {
    shown = layOut(step);
    layer.replaceChildren();
    for (const node of shown.filter((node) => node.parent)) {
      const { x, y, height } = node.parent;
      const bend = (y + height + node.y) / 2;
      add(layer, "path", { class: `link ${markAt(node, step)}`, d: `M${x} ${y + height}C${x} ${bend} ${node.x} ${bend} ${node.x} ${node.y}` });
    }
    shown.forEach(drawNode);
    describe(chosen);
  }

  function drawNode(node) {
    const classes = `node ${markAt(node, step)} ${node === chosen ? "chosen" : ""}`;
    const group = add(layer, "g", { class: classes, transform: `translate(${node.x} ${node.y})` });
    add(group, "rect", { x: -node.width / 2, width: node.width, height: node.height, rx: 8 });
    const picture = node.picture === null ? 0 : THUMBNAIL;
    node.lines.forEach((line, at) => add(group, "text", { y: (at + 1) * LINE + (at ? picture : 0), class: at ? "" : "name" }, line));
    if (picture) {
      group.insertAdjacentHTML("beforeend", trace.pictures[node.picture][0]);
      const box = { x: -THUMBNAIL / 2, y: LINE + 5, width: THUMBNAIL, height: THUMBNAIL };
      for (const [key, value] of Object.entries(box)) group.lastChild.setAttribute(key, value);
    }
    group.onclick = () => change(node, () => (chosen = node));
    if (node.children[0]?.number <= step) {
      const text = node.isOpen ? "−" : `+${Math.min(node.size, step - node.number)}`;
      const badge = add(group, "g", { class: "badge", transform: `translate(0 ${node.height + 3})` });
      add(badge, "rect", { x: -5 - 4 * text.length, y: -7, width: 10 + 8 * text.length, height: 16, rx: 8 });
      add(badge, "text", { y: 5 }, text);
      badge.onclick = () => (node.isOpen = !node.isOpen);
    }
  }

  function describe(node) {
    const panel = document.getElementById("chosen");
    panel.replaceChildren();
    add(panel, "h2", {}, node.label || "start");
    panel.insertAdjacentHTML("beforeend", (trace.pictures[node.picture] ?? []).join(""));
    const path = pathTo(node).slice(1).map((each) => each.label).join(", ");
    const facts = [...factsAt(node, step), ["mark", markAt(node, step)], ["depth", String(node.depth)], ["path", path]];
    const list = add(panel, "dl", { class: "facts" });
    for (const [name, value] of facts.filter(([, value]) => value)) {
      add(list, "dt", {}, name);
      add(list, "dd", {}, value);
    }
  }

  function aim(changes) {
    Object.assign(camera, changes);
    layer.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.zoom})`);
  }

  // Redraws, with this node staying where it is on the screen.
  function change(node, action) {
    const before = node.x;
    action();
    draw();
    aim({ x: camera.x + (before - node.x) * camera.zoom });
  }

  function fit() {
    const { left, width, height } = extent(shown);
    const zoom = Math.min(canvas.clientWidth / width, canvas.clientHeight / height, 1.5);
    aim({ zoom, x: (canvas.clientWidth - width * zoom) / 2 - left * zoom, y: GAP * zoom });
  }

  // Replays the search up to a node. Where the tree grows too wide, subtrees away from the node close.
  function replay(to) {
    step = to;
    chosen = nodes[step];
    const path = pathTo(chosen.parent);
    for (const node of path) node.isOpen = true;
    for (const node of layOut(step).filter((node) => node.isOpen && !path.includes(node))) {
      if (extent(layOut(step)).width * LEGIBLE <= canvas.clientWidth) break;
      node.isOpen = false;
    }
    draw();
    fit();
    if (camera.zoom < LEGIBLE) {
      const y = Math.min(GAP, canvas.clientHeight * 0.7 - chosen.y * LEGIBLE);
      aim({ zoom: LEGIBLE, x: canvas.clientWidth / 2 - chosen.x * LEGIBLE, y });
    }
  }

  function turnLevel(isOpen) {
    const turnable = shown.filter((node) => node.children.length && node.isOpen !== isOpen);
    const level = (isOpen ? Math.min : Math.max)(...turnable.map((node) => node.depth));
    for (const node of turnable) if (node.depth === level) node.isOpen = isOpen;
    draw();
    fit();
  }

  canvas.onpointermove = (event) => event.buttons && aim({ x: camera.x + event.movementX, y: camera.y + event.movementY });
  canvas.onwheel = (event) => {
    event.preventDefault();
    const factor = event.deltaY < 0 ? 1.12 : 1 / 1.12;
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    aim({ zoom: camera.zoom * factor, x: x + (camera.x - x) * factor, y: y + (camera.y - y) * factor });
  };
  document.getElementById("open-level").onclick = () => turnLevel(true);
  document.getElementById("close-level").onclick = () => turnLevel(false);
  document.getElementById("fit").onclick = fit;
  document.getElementById("full-screen").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : section.requestFullscreen());
  for (const key of section.querySelectorAll(".key")) key.hidden = !nodes.some((node) => node.mark && key.classList.contains(node.mark));

  openToFit(canvas.clientWidth / LEGIBLE, canvas.clientHeight / 0.6);
  draw();
  fit();
  player(section, (to) => to !== step && replay(to));
  window.onresize = fit;
}
