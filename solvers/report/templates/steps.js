{
  const section = document.getElementById("steps");
  const reel = JSON.parse(document.getElementById("reel").textContent);
  const [scene, list] = section.querySelector(".stage").children;
  const captions = [...list.children];
  const hasStart = captions[0].textContent === "start"; // moves are counted from 0, and solutions from 1
  const go = player(section, (step) => {
    const scrolled = [...scene.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
    scene.innerHTML = reel.scenes[step].map((line) => reel.lines[line]).join("\n");
    scene.querySelectorAll(".scroll").forEach((box, at) => (box.scrollLeft = scrolled[at] ?? 0));
    if (!hasStart) section.querySelector("output").textContent = `${step + 1} of ${captions.length}`;
    list.querySelector(".current")?.classList.remove("current");
    captions[step].classList.add("current");
    list.scrollTop = captions[step].offsetTop - (list.clientHeight - captions[step].offsetHeight) / 2;
  });
  // The picture takes what is left of the first screen, unless it is not on that screen anyway.
  const fit = () => scene.style.setProperty("--above", `${Math.min(260, list.getBoundingClientRect().top + scrollY)}px`);
  addEventListener("resize", fit);
  fit();
  captions.forEach((caption, at) => (caption.onclick = () => go(at)));
}
