{% include "explorer_panel.js" %}

// Draws the search tree, and answers the pointer and the buttons. Only the reader changes the zoom.
{
  const section = document.getElementById("explorer");
  const viewport = document.getElementById("viewport");
  const canvas = document.getElementById("tree");
  const panel = document.getElementById("chosen");
  const layer = canvas.firstChild;
  const LEGIBLE = 0.88; // text of 12 px
  const SCROLLBAR = 12;
  let step = LAST, chosen = bestNode(), zoom = 1, shown, box;
  let visited = []; // opened only to show where the search is

  // The explorer fills the rest of the first screen.
  const fill = () => section.style.setProperty("--above", `${Math.min(section.getBoundingClientRect().top + scrollY, 160)}px`);
  const room = () => [viewport.offsetWidth - SCROLLBAR, viewport.offsetHeight - SCROLLBAR];
  for (const key of section.querySelectorAll(".key:not(.waiting)")) key.hidden = !nodes.some((node) => key.classList.contains(node.mark));
  fill();
  let { detail, upright } = openToFit(...room().map((length) => length / LEGIBLE));

  function draw() {
    const placed = layOut(step, detail, upright);
    const waiting = new Set(frontiersAt(step).flatMap((told) => told.frontier));
    shown = placed.filter((node) => node.made <= step);
    box = extent(placed);
    layer.replaceChildren();
    for (const node of shown.filter((node) => node.parent)) {
      const { x, y, height } = node.parent;
      const bend = (y + height + node.y) / 2;
      add(layer, "path", { class: `link ${markAt(node, step)}`, d: `M${x} ${y + height}C${x} ${bend} ${node.x} ${bend} ${node.x} ${node.y}` });
    }
    for (const node of shown) drawNode(node, markAt(node, step) || (waiting.has(node.number) ? "waiting" : ""));
    resize();
  }

  function drawNode(node, mark) {
    const group = add(layer, "g", { class: `node ${mark} ${node === chosen ? "chosen" : ""}`, transform: `translate(${node.x} ${node.y})` });
    add(group, "rect", { x: -node.width / 2, width: node.width, height: node.height, rx: 7 });
    const picture = node.picture === null ? 0 : detail.picture;
    linesOf(node, step, detail).forEach((line, at) => add(group, "text", { y: (at + 1) * LINE + (at && picture && picture + 3), class: at ? "" : "name" }, line));
    if (picture) {
      const drawing = addDrawing(group, node, step);
      for (const [key, value] of Object.entries({ x: -picture / 2, y: LINE + 5, width: picture, height: picture })) drawing.setAttribute(key, value);
    }
    group.onclick = () => {
      keeping(node, () => (chosen = node));
      describeNode(panel, node, step);
    };
    if (node.children[0]?.made <= step && (!node.isOpen || node === chosen)) {
      const text = node.isOpen ? "−" : step === LAST ? `+${node.size}` : "+";
      const badge = add(group, "g", { class: "badge", transform: `translate(0 ${node.height + 4})` });
      add(badge, "rect", { x: -4 - 4.5 * text.length, y: -7, width: 8 + 9 * text.length, height: 16, rx: 8 });
      add(badge, "text", { y: 6 }, text);
      badge.onclick = () => {
        node.isOpen = !node.isOpen;
        visited = visited.filter((other) => other !== node);
      };
    }
  }

  function resize() {
    canvas.setAttribute("width", box.width * zoom);
    canvas.setAttribute("height", box.height * zoom);
    layer.setAttribute("transform", `scale(${zoom}) translate(${-box.left} 0)`);
  }

  // Where a point of the tree is in the viewport.
  function onScreen({ x, y }) {
    const [inner, outer] = [canvas, viewport].map((element) => element.getBoundingClientRect());
    return { x: inner.left - outer.left + (x - box.left) * zoom, y: inner.top - outer.top + y * zoom };
  }

  // Redraws, with this node or point staying where it is on the screen.
  function keeping(point, action, redraw = draw) {
    const before = onScreen(point);
    action();
    redraw();
    const after = onScreen(point);
    viewport.scrollBy(after.x - before.x, after.y - before.y);
  }

  // Scrolls to a node that is out of sight.
  function reveal(node, isCentred) {
    const { x, y } = onScreen(node);
    const [half, height] = [(node.width / 2 + GAP) * zoom, (node.height + 1.5 * GAP) * zoom];
    const isAside = isCentred || x < half || x > viewport.clientWidth - half;
    viewport.scrollBy(isAside ? x - viewport.clientWidth / 2 : 0, y < 0 ? y - GAP : Math.max(0, y + height - viewport.clientHeight));
  }

  function zoomBy(factor, x = viewport.clientWidth / 2, y = viewport.clientHeight / 2) {
    const origin = onScreen({ x: 0, y: 0 });
    keeping({ x: (x - origin.x) / zoom, y: (y - origin.y) / zoom }, () => (zoom = Math.min(Math.max(zoom * factor, 0.02), 6)), resize);
  }

  function fit(least = 0) {
    const [width, height] = room();
    zoom = Math.max(least, Math.min(width / box.width, height / box.height, 1.4));
    resize();
  }

  function replay(to) {
    step = to;
    chosen = nodes[steps[step].node] ?? bestNode();
    for (const node of visited) node.isOpen = false;
    visited = pathTo(chosen).filter((node) => !node.isOpen);
    for (const node of visited) node.isOpen = true;
    draw();
    reveal(chosen, step === LAST);
    describeStep(panel, step);
  }

  function turnLevel(isOpen) {
    const turnable = shown.filter((node) => node.children.length && node.isOpen !== isOpen);
    const level = (isOpen ? Math.min : Math.max)(...turnable.map((node) => node.depth));
    keeping(shown[0], () => turnable.filter((node) => node.depth === level).forEach((node) => (node.isOpen = isOpen)));
    visited = [];
  }

  viewport.onpointermove = (event) => event.buttons && event.pointerType === "mouse" && canvas.contains(event.target) && viewport.scrollBy(-event.movementX, -event.movementY);
  viewport.onwheel = (event) => {
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    const { left, top } = viewport.getBoundingClientRect();
    zoomBy(event.deltaY < 0 ? 1.12 : 1 / 1.12, event.clientX - left, event.clientY - top);
  };
  const buttons = {
    "open-level": () => turnLevel(true),
    "close-level": () => turnLevel(false),
    detail: () => keeping(shown.includes(chosen) ? chosen : shown[0], () => (detail = DETAILS.at(DETAILS.indexOf(detail) - 1))),
    "zoom-in": () => zoomBy(1.25),
    "zoom-out": () => zoomBy(0.8),
    fit: () => fit(),
    "full-screen": () => (document.fullscreenElement ? document.exitFullscreen() : section.requestFullscreen()),
  };
  for (const [id, action] of Object.entries(buttons)) document.getElementById(id).onclick = action;

  draw();
  fit(LEGIBLE);
  player(section, replay);
  let width = innerWidth;
  addEventListener("resize", () => {
    fill();
    if (width !== innerWidth) reveal(chosen, true); // a phone's height changes as it scrolls
    width = innerWidth;
  });
}
