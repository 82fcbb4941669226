/* Zooming, moving and saving a figure. */

const READABLE = 12; // pixels
const reveal = new Map();

function setUpFigure(figure) {
  const svg = figure.querySelector("svg");
  const pristine = svg.cloneNode(true);
  const [left, top, width, height] = svg.getAttribute("viewBox").split(" ").map(Number);
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const under = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  let view = { x: left, y: top, size: 1 };
  let grip = null;

  function show(x, y, size) {
    view = {
      x: clamp(x, left, left + width * (1 - size)),
      y: clamp(y, top, top + height * (1 - size)),
      size,
    };
    svg.setAttribute("viewBox", [view.x, view.y, width * size, height * size].join(" "));
    svg.classList.toggle("zoomed", size < 1);
  }

  const smaller = (factor) => clamp(view.size / factor, 1 / 64, 1);
  const centreOn = ({ x, y }, size) => show(x - (width * size) / 2, y - (height * size) / 2, size);
  const pan = (x, y) => show(view.x + (x * width * view.size) / 8, view.y + (y * height * view.size) / 8, view.size);

  /* The point stays where it is on the screen. */
  function zoomAt({ x, y }, factor) {
    const size = smaller(factor);
    show(x - ((x - view.x) * size) / view.size, y - ((y - view.y) * size) / view.size, size);
  }

  function placeOf(label) {
    const box = label.getBoundingClientRect();
    return under({ clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 });
  }

  /* The middle of a tree is empty, so go to a name that was searched for, or where most names are. */
  function zoom(factor) {
    const size = smaller(factor);
    const middle = { x: view.x + (width * view.size) / 2, y: view.y + (height * view.size) / 2 };
    const within = (span, a) => (b) =>
      Math.abs(a.x - b.x) < (width * span) / 2 && Math.abs(a.y - b.y) < (height * span) / 2;
    const inView = (selector) => all(selector, svg).map(placeOf).filter(within(view.size, middle));
    const found = inView("text.found");
    const places = found.length ? found : inView("text[data-taxon]");
    const offCentre = ({ x, y }) => Math.hypot((x - middle.x) / width, (y - middle.y) / height) / view.size;
    const worth = places.map((place) => places.filter(within(size, place)).length * (1 - offCentre(place)));
    const best = places[worth.indexOf(Math.max(...worth))];
    centreOn(factor > 1 && best ? best : middle, size);
  }

  /* Brings a name to the middle of the screen, large enough to read. */
  reveal.set(figure, (label) => {
    const points = Number(label.getAttribute("font-size")) || READABLE;
    centreOn(placeOf(label), smaller(READABLE / (points * svg.getScreenCTM().a)));
    label.scrollIntoView({ block: "center" });
  });

  function save() {
    const link = document.createElement("a");
    const file = new Blob([new XMLSerializer().serializeToString(pristine)], { type: "image/svg+xml" });
    link.href = URL.createObjectURL(file);
    link.download = `${figure.dataset.method}.svg`;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  /* A network that hides some events is followed by a twin that shows them. */
  function swap() {
    const twin = all("figure").find((other) => other !== figure && other.dataset.method === figure.dataset.method);
    [twin.hidden, figure.hidden] = [false, true];
    twin.querySelector("[data-tool=unsupported]").focus({ preventScroll: true });
  }

  const tools = {
    unsupported: swap,
    in: () => zoom(1.6),
    out: () => zoom(1 / 1.6),
    reset: () => show(left, top, 1),
    widen: ({ target }) =>
      keepingInPlace(figure, () => target.setAttribute("aria-pressed", figure.classList.toggle("wide"))),
    save,
  };
  for (const button of all("[data-tool]", figure)) {
    button.addEventListener("click", tools[button.dataset.tool]);
  }
  const keys = { "+": tools.in, "=": tools.in, "-": tools.out, 0: tools.reset };
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  figure.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in keys) keys[event.key]();
    else if (event.key in steps && view.size < 1) pan(...steps[event.key]);
    else return;
    event.preventDefault();
  });
  addEventListener("beforeprint", tools.reset);
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAt(under(event), Math.exp(-clamp(event.deltaY, -50, 50) / 150));
  }, { passive: false });
  svg.addEventListener("dblclick", (event) => zoomAt(under(event), 2));
  svg.addEventListener("pointerdown", (event) => (grip = under(event)));
  svg.addEventListener("pointerleave", () => (grip = null));
  svg.addEventListener("pointermove", (event) => {
    if (!grip || event.buttons !== 1 || view.size === 1) return;
    const { x, y } = under(event);
    // Capturing also keeps the end of a drag from counting as a click on a name or an arrow.
    if (Math.hypot(grip.x - x, grip.y - y) > view.size) svg.setPointerCapture(event.pointerId);
    show(view.x + grip.x - x, view.y + grip.y - y, view.size);
  });
}

all("figure").forEach(setUpFigure);
