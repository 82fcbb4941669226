/* The search narrows the cards and tables, marks sentences and names, and lists where they are. */

const search = one("#search");
const counted = (count, singular, plural = `${singular}s`) => `${count || "no"} ${count === 1 ? singular : plural}`;

/* A whole name means that taxon or group alone; a part of one means all that have it. */
function taxaFor(query) {
  const named = [
    ...index.taxa.map((name) => [plain(name), [name]]),
    ...Object.entries(index.clades).map(([name, places]) => [plain(name), places.map((at) => index.taxa[at])]),
  ];
  const whole = named.filter(([name]) => name === query);
  const found = whole.length ? whole : named.filter(([name]) => name.includes(query));
  return new Set(query ? found.flatMap(([, taxa]) => taxa) : []);
}

/* Whether an element has the text, or is about its taxa: by name, in a list, or in an event. */
function matcher(text) {
  const query = plain(text.trim());
  const taxa = taxaFor(query);
  const wanted = [query, ...[...taxa].map(plain)];
  const takesPart = ({ recipient, donor }) => [...recipient, ...donor].some((at) => taxa.has(index.taxa[at]));
  return (element) => {
    const own = plain(element.textContent);
    const event = index.events[element.dataset.select];
    if (wanted.some((name) => own.includes(name))) return true;
    if (event) return takesPart(event);
    return all(".more", element).some((more) => lists[more.dataset.list].some((name) => taxa.has(name)));
  };
}

function place(label, go) {
  return make("button", { onclick: go }, label);
}

function goTo(element) {
  element.closest("details")?.setAttribute("open", "");
  element.scrollIntoView({ block: "center" });
}

/* Marks those that match, and gives a button that leads to the first. */
function narrow(elements, matches, describe) {
  const hits = elements.filter((element) => {
    const hit = matches?.(element);
    element.classList.toggle("miss", hit === false);
    return element.classList.toggle("hit", hit === true);
  });
  return hits.length ? [place(describe(hits.length), () => goTo(hits[0]))] : [];
}

function find() {
  const query = plain(search.value.trim());
  const taxa = taxaFor(query);
  const matches = query ? matcher(query) : null;
  for (const label of names) label.classList.toggle("found", taxa.has(label.dataset.taxon));
  const places = [
    ...narrow(all(".findings li, .notes li"), matches, (count) => counted(count, "sentence")),
    ...narrow(all(".card, .chain"), matches, (count) => counted(count, "card")),
    ...all("main .listing").flatMap((table) =>
      narrow(all("tbody tr", table), matches, (count) => `${table.dataset.title}: ${counted(count, "row")}`),
    ),
    ...all("figure:not([hidden]):has(.found)").map((figure) =>
      place(`Figure: ${figure.dataset.method}`, () =>
        reveal.get(figure)(figure.querySelector("text.found") ?? figure.querySelector(".found")),
      ),
    ),
  ];
  if (one("#events .hit")) one("#events").open = true;
  one("#places").replaceChildren(...places);
  one("#matches").value = query ? counted(taxa.size, "taxon", "taxa") : "";
  one("#results").hidden = !query;
  document.body.classList.toggle("searching", taxa.size > 0);
}

search.addEventListener("input", find);
search.addEventListener("keydown", ({ key }) => key === "Enter" && one("#places button")?.click());

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-taxon]")) return;
  search.value = search.value === target.dataset.taxon ? "" : target.dataset.taxon;
  keepingInPlace(target, find);
});
