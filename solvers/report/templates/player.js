// Connects a section's buttons, slider and keys to `show(step)`, and gives a function that goes to a step.
function player(section, show) {
  const slider = section.querySelector(".player input");
  const button = section.querySelector("[data-go=play]");
  const last = Number(slider.max);
  const now = () => Number(slider.value);
  let timer = null;

  function go(step) {
    slider.value = step;
    section.querySelector(".player output").textContent = `${now()} of ${last}`;
    show(now());
    if (now() === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function play() {
    if (timer) return pause();
    if (now() === last) go(0);
    timer = setInterval(() => go(now() + 1), 700);
    button.textContent = "Pause";
  }

  const actions = { first: () => go(0), back: () => go(now() - 1), play, forward: () => go(now() + 1), last: () => go(last) };
  const keys = { Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "forward", PageDown: "forward", End: "last" };
  for (const control of section.querySelectorAll("[data-go]")) control.onclick = actions[control.dataset.go];
  slider.oninput = () => go(now());
  // The keys work wherever the focus is. On a page with several players, they go to the one that was last used.
  for (const use of ["pointerdown", "focusin"]) section.addEventListener(use, () => (player.inUse = section));
  player.inUse = section;
  document.addEventListener("keydown", (event) => {
    if (player.inUse === section && event.key in keys && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      actions[keys[event.key]]();
    }
  });
  section.focus({ preventScroll: true });
  go(now());
  return go;
}
