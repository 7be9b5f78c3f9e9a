{
  const section = document.getElementById("steps");
  const list = section.querySelector("nav");
  const captions = [...list.children];
  const go = player(section, (step) => {
    section.querySelectorAll(".scene").forEach((scene, at) => (scene.hidden = at !== step));
    captions.forEach((caption, at) => caption.classList.toggle("current", at === step));
    list.scrollTop = captions[step].offsetTop - list.clientHeight / 2;
  });
  captions.forEach((caption, at) => (caption.onclick = () => go(at)));
}
