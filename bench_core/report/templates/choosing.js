// The chosen methods stand out in every figure and table.
const chooser = document.getElementById("chooser");
const boxes = new Map([...chooser.querySelectorAll("input")].map((box) => [box.value, box]));
const escaped = [...boxes.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/[^\w\s]/g, "\\$&"));
const anyMethod = new RegExp(`(?<!\\w)(?:${escaped.join("|")})(?!\\w)`, "g");

// A cell may list several methods. In a sentence, a name such as "exact" is only a word.
function methodsIn(cell) {
  const text = cell.textContent;
  return text.endsWith(".") ? [] : (text.match(anyMethod) ?? []);
}

function highlight(root = document) {
  const chosen = new Set([...boxes.keys()].filter((name) => boxes.get(name).checked));
  document.body.classList.toggle("choosing", chosen.size > 0);
  chooser.querySelector("summary span").textContent = chosen.size ? `: ${[...chosen].join(", ")}` : "";
  for (const drawn of root.querySelectorAll("[data-method]")) {
    drawn.classList.toggle("chosen", chosen.has(drawn.dataset.method));
  }
  for (const table of root.querySelectorAll("table")) {
    const names = (cell) => methodsIn(cell).some((name) => chosen.has(name));
    const columns = [...table.rows[0].cells].map(names);
    for (const row of table.rows) {
      for (const [column, cell] of [...row.cells].entries()) {
        cell.classList.toggle("chosen", columns[column] || (!("v" in cell.dataset) && names(cell)));
      }
      row.classList.toggle("chosen", !columns.includes(true) && row.querySelector(".chosen") !== null);
    }
  }
}

function toggleMethod(name) {
  boxes.get(name)?.click();
}

chooser.addEventListener("change", () => highlight());
chooser.querySelector("button").addEventListener("click", () => {
  for (const box of boxes.values()) box.checked = false;
  highlight();
});
