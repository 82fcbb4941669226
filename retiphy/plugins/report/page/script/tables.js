/* Sorting and filtering a table. Empty cells come last either way. */

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const text = (row) => row.cells[heading.cellIndex].textContent.trim().replace(/(\d),(?=\d{3})/g, "$1");
  const compare = heading.classList.contains("number")
    ? (a, b) => a - b
    : new Intl.Collator(undefined, { numeric: true }).compare;
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => !text(a) - !text(b) || sign * compare(text(a), text(b)));
  table.tBodies[0].append(...rows);
  for (const other of all("th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

for (const heading of all(".sortable th")) heading.addEventListener("click", () => sortBy(heading));

for (const filter of all(".filter input")) {
  const rows = all("tbody tr", filter.closest(".listing"));
  filter.addEventListener("input", () => {
    const matches = matcher(filter.value);
    const kept = rows.filter((row) => !row.classList.toggle("filtered", !matches(row)));
    filter.nextElementSibling.value = filter.value ? `${kept.length} of ${rows.length} rows` : "";
  });
}
