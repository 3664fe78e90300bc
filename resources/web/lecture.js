// Moving through the slides and their build steps. The address holds the place, as in #12.2.

const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const contents = byId("contents");
const slides = [...document.querySelectorAll(".slide")];
const place = { slide: -1, step: 0 };
let scenes = { data: null, views: [] }; // only those of the slide on show are unpacked

const typefacesLoaded = Promise.all(
  [...document.querySelectorAll(".typeface")].map(async (source) => {
    const { weight, style } = source.dataset;
    const face = new FontFace("Lecture", bytesOf(source.textContent), { weight, style });
    document.fonts.add(await face.load());
  }),
);

// For each step of a slide, how many of its last lines are still to come.
const heldBack = (slide) => slides[slide].dataset.heldBack.split(" ").map(Number);
const lastStep = (slide) => heldBack(slide).length - 1;
const within = (value, low, high) => Math.min(Math.max(value, low), high);

async function showScenes(slide) {
  const source = slide.querySelector("script");
  if (!source) return;
  const own = scenes;
  const parent = slide.querySelector(".scenes");
  if (!window.DecompressionStream) {
    parent.textContent = "This browser is too old to show the figures.";
    return;
  }
  own.data ??= unpack(source.textContent);
  const [{ states, steps, parts }] = await Promise.all([own.data, typefacesLoaded]);
  if (own !== scenes) return; // the reader has moved on
  states[steps[place.step]].forEach((series, side) => {
    own.views[side] ??= new SceneView(parent, side, parts);
    own.views[side].showSeries(series);
  });
}

function changeSlide(number) {
  for (const view of scenes.views) view.close();
  scenes = { data: null, views: [] };
  slides.forEach((slide, index) => (slide.hidden = index !== number));
  contents.querySelectorAll("a").forEach((link, index) => {
    link.setAttribute("aria-current", index === number);
  });
  alignFormulas(slides[number]);
  main.scrollTo(0, 0);
}

function showPlace() {
  const { slide, step } = place;
  const steps = lastStep(slide);
  const ofSteps = steps ? ` · step ${step} of ${steps}` : "";
  byId("place").textContent = `${slide + 1} / ${slides.length}${ofSteps}`;
  byId("section").textContent = slides[slide].dataset.section;
  byId("progress").style.width = `${(100 * (slide + (step + 1) / (steps + 1))) / slides.length}%`;
  // A disabled button would lose the keyboard's focus.
  byId("back").setAttribute("aria-disabled", slide === 0 && step === 0);
  byId("next").setAttribute("aria-disabled", slide === slides.length - 1 && step === steps);
  history.replaceState(null, "", `#${slide + 1}${step ? `.${step}` : ""}`);
}

async function goTo(number, step) {
  const slide = within(number, 0, slides.length - 1);
  const isSameSlide = slide === place.slide;
  if (!isSameSlide) changeSlide(slide);
  place.slide = slide;
  place.step = within(step, 0, lastStep(slide));
  const lines = [...slides[slide].querySelectorAll(".words > .line")];
  const shown = lines.length - heldBack(slide)[place.step];
  const revealed = lines.filter((line, index) => index < shown && line.matches(".to-come"));
  lines.forEach((line, index) => line.classList.toggle("to-come", index >= shown));
  showPlace();
  if (isSameSlide) revealed.at(-1)?.scrollIntoView({ block: "nearest" });
  main.setAttribute("aria-busy", true);
  await showScenes(slides[slide]);
  if (slide === place.slide) main.setAttribute("aria-busy", false);
}

function forward() {
  if (place.step < lastStep(place.slide)) goTo(place.slide, place.step + 1);
  else if (place.slide < slides.length - 1) goTo(place.slide + 1, 0);
}

function back() {
  if (place.step > 0) goTo(place.slide, place.step - 1);
  else if (place.slide > 0) goTo(place.slide - 1, Infinity);
}

function followAddress() {
  const [, slide = 1, step = 0] = location.hash.match(/^#(\d+)(?:\.(\d+))?$/) ?? [];
  goTo(slide - 1, Number(step));
}

function openContents() {
  contents.showModal();
  contents.querySelector("[aria-current=true]").focus();
}

const blank = () => document.body.classList.add("blank");
const KEYS = { PageDown: forward, PageUp: back, g: openContents, b: blank, ".": blank };
// A slider that has the focus keeps these for itself.
const ARROWS = {
  ArrowRight: forward,
  ArrowLeft: back,
  Home: () => goTo(0, 0),
  End: () => goTo(Infinity, Infinity),
};
// And these scroll a slide that is too long for the window.
const UP_AND_DOWN = { ArrowDown: forward, ArrowUp: back, " ": forward };

function actionFor(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (document.body.matches(".blank")) return () => document.body.classList.remove("blank");
  if (event.target.matches("input")) return KEYS[key];
  if (key === " " && event.target.matches("button, summary")) return undefined;
  const scrolls = main.scrollHeight > main.clientHeight + 1;
  return KEYS[key] ?? ARROWS[key] ?? (scrolls ? undefined : UP_AND_DOWN[key]);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || contents.open) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
document.addEventListener("click", () => document.body.classList.remove("blank"));
byId("next").addEventListener("click", forward);
byId("back").addEventListener("click", back);
byId("open-contents").addEventListener("click", openContents);
contents.addEventListener("click", (event) => {
  if (event.target === contents || event.target.closest("a, button")) contents.close();
});
window.addEventListener("hashchange", followAddress);
window.addEventListener("resize", () => scenes.views.forEach((view) => view.refit()));
// After a pinch the plots are painted again, so that they stay sharp.
visualViewport.addEventListener("resize", () => scenes.views.forEach((view) => view.paint()));

document.querySelector("nav").hidden = slides.length < 2 && !(slides.length && lastStep(0));
if (slides.length) followAddress();
