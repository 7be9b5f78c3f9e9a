// The pictures of a position, with its legal moves marked. A move has routes: lists of cells to click in order.
const SVG = "http://www.w3.org/2000/svg";
const FEW = 12; // moves without a cell that are shown at full size

export default {
  template: `
    <div class="board" :class="{ locked }" @keydown.esc="reset">
      <div class="figures" ref="figures" @click="click" @keydown.enter.prevent="click" @keydown.space.prevent="click"
           @pointerdown="press" @pointerup="release" @pointerover="hover" @pointerleave="hover">
        <figure v-for="(figure, number) in view?.figures" :key="number" :data-picture="number">
          <div v-if="figure.title" class="caption">{{ figure.title }}</div>
          <div class="drawing" v-html="figure.svg"></div>
        </figure>
      </div>
      <div class="choices" :class="{ many: offered.length > ${FEW}, asking: clicked.length }" v-if="offered.length">
        <button v-for="move in offered" :key="move.number" :disabled="locked" :class="{ hinted: move.number === view.hint }"
                @click="play(move)"><span v-if="clicked.length && move.piece" class="piece">{{ move.piece }}</span>{{ move.label }}</button>
      </div>
      <button class="all-moves" v-if="moves.some((move) => !move.has_button)" @click="listed = !listed">
        {{ listed ? "Hide the list" : "List all moves" }}
      </button>
    </div>`,
  props: { view: Object, locked: Boolean },
  emits: ["move"],
  data: () => ({ clicked: [], listed: false, pressed: null }),

  computed: {
    moves() {
      return (this.view?.moves ?? []).map((move, number) => ({ ...move, number }));
    },
    routes() {
      return this.moves.flatMap((move) => move.routes.map((cells) => ({ move, cells })));
    },
    // If only one piece can move, it is picked up already.
    start() {
      const firsts = new Set(this.routes.map(({ cells }) => cells[0]));
      return firsts.size === 1 && this.routes.every(({ cells }) => cells.length > 1) ? [...firsts] : [];
    },
    path() {
      return this.clicked.length ? this.clicked : this.start;
    },
    offered() {
      const made = this.clicked.length ? this.ending(this.clicked) : [];
      const ahead = this.following(this.clicked).map(({ move }) => move).filter((move) => move.has_button);
      return made.length ? [...new Set([...made, ...ahead])] : this.moves.filter((move) => this.listed || move.has_button);
    },
  },

  watch: {
    "view.serial"() {
      this.reset();
    },
  },
  mounted() {
    this.observer = new ResizeObserver(this.decorate); // cells in a hidden tab have no size yet
    this.observer.observe(this.$refs.figures);
  },
  unmounted() {
    this.observer.disconnect();
  },
  updated() {
    this.decorate();
  },

  methods: {
    following(path) {
      return this.routes.filter(({ cells }) => path.every((cell, at) => cells[at] === cell));
    },
    ending(path) {
      return [...new Set(this.following(path).filter(({ cells }) => cells.length === path.length).map(({ move }) => move))];
    },
    nameOf(shape) {
      return `${shape.closest("figure").dataset.picture}:${shape.dataset.at}`;
    },
    cellAt(target) {
      const shape = target?.closest?.(".board .cell");
      return shape ? this.nameOf(shape) : null;
    },
    reset() {
      this.clicked = [];
    },
    play(move) {
      this.reset();
      this.$emit("move", this.view.serial, move.number);
    },

    click(event) {
      this.choose(this.cellAt(event.target));
    },
    // The path after a click on this cell, or on its pile, if a move goes that way.
    extended(path, cell) {
      const step = path.length;
      const route = this.following(path).find(({ move, cells }) => cells[step] === cell || move.piles[step]?.includes(cell));
      return route?.cells.slice(0, step + 1);
    },
    choose(cell, from = this.path) {
      if (this.locked) return;
      const again = this.extended([], cell);
      const path = this.extended(from, cell) ?? (again && again[0] !== from.at(-1) ? again : []);
      const made = path.length ? this.ending(path) : [];
      if (made.length === 1 && this.following(path).every(({ move, cells }) => move === made[0] && cells.length === path.length)) {
        this.play(made[0]);
      } else {
        this.clicked = path;
      }
    },

    // A piece can also be dragged.
    press(event) {
      this.pressed = this.cellAt(event.target);
    },
    release(event) {
      const [from, to] = [this.extended([], this.pressed), this.cellAt(document.elementFromPoint(event.clientX, event.clientY))];
      if (from && to && this.pressed !== to && this.extended(from, to) && !this.locked) {
        this.choose(to, from);
        this.$refs.figures.addEventListener("click", this.swallow, { capture: true, once: true });
        setTimeout(() => this.$refs.figures?.removeEventListener("click", this.swallow, true));
      }
    },
    swallow(event) {
      event.stopImmediatePropagation();
    },
    hover(event) {
      const cell = event.type === "pointerover" ? this.cellAt(event.target) : null;
      const path = cell && this.extended(this.path, cell);
      const made = path ? this.ending(path) : [];
      const lit = new Set(made.length === 1 ? made[0].routes.map((cells) => cells[this.path.length]) : [path?.at(-1) ?? cell]);
      for (const shape of this.shapes()) shape.classList.toggle("lit", lit.has(this.nameOf(shape)));
    },

    shapes() {
      return this.$refs.figures.querySelectorAll(".cell");
    },
    decorate() {
      const step = this.path.length;
      const next = this.locked ? [] : this.following(this.path).filter(({ cells }) => cells.length > step);
      const at = (routes, step) => routes.flatMap(({ move, cells }) => move.piles[step] ?? [cells[step]]);
      const open = new Set([...at(next, step), ...at(this.locked ? [] : this.routes, 0)]);
      const marked = new Map(); // of a move's routes, only the first is marked
      for (const { move, cells } of next) {
        if (step || cells === move.routes[0]) marked.set(cells[step], cells.length > step + 1 || move.covers ? "ring" : "dot");
      }
      const hinted = new Set(this.moves[this.view?.hint]?.routes[0] ?? []);
      this.$refs.figures.querySelectorAll(".dot").forEach((dot) => dot.remove());
      for (const shape of this.shapes()) {
        const cell = this.nameOf(shape);
        const states = { open: open.has(cell), legal: marked.has(cell), ring: marked.get(cell) === "ring" };
        Object.assign(states, { held: this.path.includes(cell), hinted: hinted.has(cell) });
        for (const [name, holds] of Object.entries(states)) shape.classList.toggle(name, holds);
        this.makeReachable(shape, marked.has(cell) && this.following([...this.path, cell]));
        if (marked.get(cell) === "dot") this.addDot(shape);
      }
    },
    makeReachable(shape, routes) {
      const attributes = { tabindex: 0, role: "button", "aria-label": routes && routes.map(({ move }) => move.label).join(", ") };
      for (const [name, value] of Object.entries(attributes)) {
        routes ? shape.setAttribute(name, value) : shape.removeAttribute(name);
      }
    },
    addDot(shape) {
      const { x, y, width, height } = shape.getBBox();
      const dot = document.createElementNS(SVG, "circle");
      const attributes = { class: "dot", cx: x + width / 2, cy: y + height / 2, r: Math.min(0.2 * width, 0.2 * height, 7.5) };
      for (const [name, value] of Object.entries(attributes)) dot.setAttribute(name, value);
      shape.after(dot);
    },
  },
};
