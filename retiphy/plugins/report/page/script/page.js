/* What every part uses, the theme, the lists that open, and printing. */

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const names = all("svg [data-taxon]");

/* Blind to case, accents, and the difference between a space and an underscore. */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/* The panel and the search move things about; this element should stay where the eye is. */
function keepingInPlace(element, change) {
  const before = element.getBoundingClientRect().top;
  change();
  if (element.getClientRects().length) scrollBy(0, element.getBoundingClientRect().top - before);
}

function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  one("#theme").setAttribute("aria-pressed", dark);
}

const darkWanted = matchMedia("(prefers-color-scheme: dark)");
setTheme(darkWanted.matches);
darkWanted.addEventListener("change", () => setTheme(darkWanted.matches));
one("#theme").addEventListener("click", () => setTheme(!document.documentElement.matches(".dark")));

function toggleList(button) {
  const wasOpen = button.getAttribute("aria-expanded") === "true";
  button.setAttribute("aria-expanded", !wasOpen);
  if (wasOpen) return button.nextSibling.remove();
  const items = lists[button.dataset.list].flatMap((name) => [", ", make("bdi", {}, name)]);
  button.after(make("span", { className: "full" }, " [in all: ", ...items.slice(1), "]"));
}

// Caught on the way down, so that the card or row around the button is not selected.
document.addEventListener("click", (event) => {
  if (!event.target.matches(".more")) return;
  event.stopPropagation();
  toggleList(event.target);
}, true);

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("#findings details:not([open]), .caption details:not([open])");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach((details) => (details.open = false)));
