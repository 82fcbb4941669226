/* A card, a table row and the arrows in each figure all carry their event's number. */

const panel = one("#evidence");
let opener = null;

function linkArrows() {
  const numbers = new Map();
  index.events.forEach(({ arrows }, number) => {
    for (const [method, place] of Object.entries(arrows)) numbers.set(`${method} ${place}`, number);
  });
  for (const mark of all("svg [data-event]")) {
    const number = numbers.get(`${mark.closest("figure").dataset.arrowsOf} ${mark.dataset.event}`);
    if (number === undefined) continue;
    mark.dataset.select = number;
    if (mark.hasAttribute("stroke")) {
      // A thin line is hard to hit, so a wide, invisible twin lies under the whole drawing.
      const target = mark.cloneNode();
      target.removeAttribute("data-event");
      target.classList.add("target");
      mark.ownerSVGElement.querySelector("rect").after(target);
    }
  }
}

function select(number) {
  const source = document.getElementById(`event-${number}`);
  const copy = source ? (source.content ?? source).cloneNode(true).childNodes : [];
  panel.querySelector("div").replaceChildren(...copy);
  panel.hidden = !source;
  panel.scrollTop = 0;
  document.body.classList.toggle("selecting", !panel.hidden);
  for (const element of all("[data-select]:not(.target)")) {
    element.classList.toggle("selected", element.dataset.select === number);
  }
  for (const side of ["recipient", "donor"]) {
    const taxa = new Set(index.events[number]?.[side].map((place) => index.taxa[place]));
    for (const label of names) label.classList.toggle(side, taxa.has(label.dataset.taxon));
  }
}

function openPanel(element) {
  opener = element;
  keepingInPlace(element, () => select(element.dataset.select));
  panel.focus({ preventScroll: true });
}

/* What opened the panel stays in place or, if the reader has scrolled on, what is now in view. */
function closePanel() {
  if (panel.hidden) return;
  const inView = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > one("#top").offsetHeight && top < innerHeight;
  };
  const anchor = [opener, ...all("main :is(h2, h3, .card, figure, .sheet, .prose)")].find(inView);
  keepingInPlace(anchor ?? opener, () => select(null));
  (opener.querySelector(".open") ?? opener.closest("[tabindex]")).focus({ preventScroll: true });
}

linkArrows();
one("#close").addEventListener("click", closePanel);

document.addEventListener("click", ({ target }) => {
  const element = target.closest("[data-select]");
  if (element) openPanel(element);
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") closePanel();
  if (key === "Enter" && target.matches("tr[data-select]")) target.click();
});
