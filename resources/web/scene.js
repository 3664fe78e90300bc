// One scene on a slide: its words, its plots and its slider. It only shows frames made beforehand.

const PHONE = matchMedia("(max-width: 600px)");
const PLAY_MILLISECONDS = 5000; // from one end of the slider to the other
const LONGEST_FRAME_MILLISECONDS = 700;
const MOST_CANVAS_PIXELS = 12e6; // phones refuse a canvas that is much larger

// A slide's data are lines of JSON: numbered parts, and then the frames that refer to them.
async function unpack(base64) {
  const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const parts = (await new Response(stream).text()).split("\n").map((line) => JSON.parse(line));
  return { ...parts.pop(), parts };
}

// The page's security policy allows no style attributes, so formulas are lowered from here.
function alignFormulas(element) {
  for (const part of element.querySelectorAll(".maths svg")) {
    part.style.verticalAlign = `${-part.dataset.descent}em`;
  }
}

// The HTML was escaped when the page was written.
function setHtml(element, html) {
  element.innerHTML = html;
  alignFormulas(element);
}

class SceneView {
  constructor(parent, side, parts) {
    this.element = document.getElementById("scene").content.firstElementChild.cloneNode(true);
    this.parts = parts;
    this.paintings = 0;
    this.slider = this.find("input");
    this.slider.id = this.find("label").htmlFor = `slider-${side}`;
    this.find(".hint").id = `hint-${side}`;
    this.slider.setAttribute("aria-describedby", `hint-${side}`);
    this.slider.addEventListener("input", () => this.stopAt(this.slider.valueAsNumber));
    this.find(".reset").addEventListener("click", () => this.stopAt(this.series.own));
    this.find(".play").addEventListener("click", () => (this.timer ? this.pause() : this.play()));
    this.find(".numbers").addEventListener("click", () => this.toggleNumbers());
    this.resizing = new ResizeObserver(() => this.series && this.paint());
    this.resizing.observe(this.find(".plots"));
    parent.append(this.element);
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  close() {
    this.pause();
    this.resizing.disconnect();
    this.element.remove();
  }

  // Shows the scene after a build step. A reveal leaves the slider where the reader has put it.
  showSeries(series) {
    if (series === this.series) return;
    const stops = (each) => JSON.stringify([each.label, each.own, each.frames.map((f) => f.value)]);
    const index = this.series && stops(this.series) === stops(series) ? this.index : series.own;
    const count = series.frames.length;
    this.series = series;
    this.slider.max = count - 1;
    this.slider.disabled = this.find(".play").disabled = count < 2;
    this.find(".controls").classList.toggle("no-slider", !series.label);
    setHtml(this.find("label"), series.label);
    this.find(".hint").textContent =
      count < 2
        ? "The slider is waiting for this slide’s last step."
        : `The slider moves in steps: ${count} positions.`;
    const longest = Math.max(...series.frames.map((frame) => frame.value.length));
    this.find("output").style.minWidth = `${longest}ch`;
    this.index = index;
    this.keepRoomForTexts();
    this.stopAt(index);
  }

  // Each text gets the height of its longest version, so that nothing jumps during a drag.
  keepRoomForTexts() {
    for (const element of this.element.querySelectorAll("p[data-text]")) {
      const versions = new Set(this.series.frames.map((frame) => frame.texts[element.dataset.text]));
      let height = 0;
      element.style.minHeight = "";
      for (const version of versions) {
        setHtml(element, this.parts[version]);
        height = Math.max(height, element.getBoundingClientRect().height);
      }
      element.style.minHeight = `${height}px`;
    }
  }

  refit() {
    this.keepRoomForTexts();
    this.showFrame(this.index);
  }

  stopAt(index) {
    this.pause();
    this.showFrame(index);
  }

  showFrame(index) {
    const frame = this.series.frames[index];
    this.index = this.slider.value = index;
    this.slider.setAttribute("aria-valuetext", frame.value);
    this.find("output").textContent = frame.value;
    this.find(".reset").disabled = index === this.series.own;
    this.find("canvas").setAttribute("aria-label", frame.description);
    for (const element of this.element.querySelectorAll("[data-text]")) {
      setHtml(element, this.parts[frame.texts[element.dataset.text]]);
    }
    this.find(".numbers").disabled = !this.parts[frame.texts.readouts];
    this.paint();
  }

  async paint() {
    const painting = ++this.paintings;
    const page = this.series.frames[this.index][PHONE.matches ? "narrow" : "wide"];
    const layers = page.layers.map((number) => this.parts[number]);
    const room = this.find(".plots");
    room.style.setProperty("--shape", `${page.width} / ${page.height}`);
    room.setAttribute("aria-busy", true);
    const pictures = await decodePictures(layers, this.parts);
    if (painting === this.paintings) {
      const canvas = this.find("canvas");
      const fit = Math.min(room.clientWidth / page.width, room.clientHeight / page.height);
      const detail = Math.min(
        fit * devicePixelRatio * visualViewport.scale,
        Math.sqrt(MOST_CANVAS_PIXELS / (page.width * page.height)),
      );
      canvas.style.width = `${Math.round(fit * page.width)}px`;
      canvas.style.height = `${Math.round(fit * page.height)}px`;
      canvas.width = Math.round(detail * page.width);
      canvas.height = Math.round(detail * page.height);
      const context = canvas.getContext("2d");
      context.scale(detail, detail);
      paintLayers(context, layers, pictures);
      room.setAttribute("aria-busy", false);
    }
    for (const picture of pictures.values()) picture.close();
  }

  play() {
    const last = this.series.frames.length - 1;
    if (this.index === last) this.showFrame(0);
    const advance = () => {
      this.showFrame(this.index + 1);
      if (this.index === last) this.pause();
    };
    this.timer = setInterval(advance, Math.min(PLAY_MILLISECONDS / last, LONGEST_FRAME_MILLISECONDS));
    this.find(".play").setAttribute("aria-pressed", true);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.find(".play").setAttribute("aria-pressed", false);
  }

  toggleNumbers() {
    const readouts = this.find(".readouts");
    readouts.hidden = !readouts.hidden;
    this.find(".numbers").setAttribute("aria-expanded", !readouts.hidden);
    readouts.scrollIntoView({ block: "nearest" });
  }
}
