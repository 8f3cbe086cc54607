// Sorting and filtering tables.
const collator = new Intl.Collator(undefined, { numeric: true });

function sortKey(cell) {
  if (cell.classList.contains("none")) return null;
  return "v" in cell.dataset ? Number(cell.dataset.v.replace("inf", "Infinity")) : cell.textContent;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null); // missing values stay last
    return sign * (typeof a === "number" && typeof b === "number" ? (a > b) - (a < b) : collator.compare(a, b));
  });
  body.append(...keyed.map(([, row]) => row));
}

// A number must be a cell's whole value: 12 finds the size 12, and not 112 or 12.5%.
function matches(cell, word) {
  if (!/^[\d.,]+%?$/.test(word)) return cell.textContent.toLowerCase().includes(word);
  const bare = (text) => text.replace(/[,%\s]/g, "");
  return bare(cell.firstChild?.textContent ?? "") === bare(word);
}

function filterBy(input) {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of input.parentElement.querySelector("tbody").rows) {
    row.hidden = !words.every((word) => [...row.cells].some((cell) => matches(cell, word)));
  }
}

for (const heading of document.querySelectorAll(".table th")) {
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}
for (const input of document.querySelectorAll(".table input")) input.addEventListener("input", () => filterBy(input));
