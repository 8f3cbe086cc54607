// The paired tests of one size, as a matrix and as a sentence.
function setOptions(select, names, fallback) {
  const kept = names.includes(select.value) ? select.value : fallback;
  select.replaceChildren(...names.map((name) => new Option(name, name)));
  select.value = kept;
}

function addHeading(row, text) {
  const heading = row.appendChild(document.createElement("th"));
  heading.appendChild(document.createElement("span")).textContent = text;
}

function setUpMatrix(figure) {
  const places = new Map(JSON.parse(figure.querySelector("script").textContent));
  const [place, first, second] = figure.querySelectorAll("select");
  const table = figure.querySelector("table");
  let tests; // by the two names, in either order

  function say() {
    const test = tests.get(`${first.value}\n${second.value}`);
    const none = first.value === second.value ? "Choose two methods." : "These two were not compared.";
    figure.querySelector("output").textContent = test?.sentence ?? none;
    for (const cell of table.querySelectorAll("td")) {
      cell.classList.toggle("said", cell.dataset.first === first.value && cell.dataset.second === second.value);
    }
  }

  function draw() {
    tests = new Map();
    const [leaders, all] = [new Set(), new Set()];
    for (const [ahead, behind, lead, finding, sentence] of places.get(place.value)) {
      const reversed = Number(lead) === 0 ? lead : (lead[0] === "+" ? "-" : "+") + lead.slice(1);
      tests.set(`${ahead}\n${behind}`, { lead, finding, sentence });
      tests.set(`${behind}\n${ahead}`, { lead: reversed, finding: finding === "better" ? "worse" : finding, sentence });
      leaders.add(ahead);
      all.add(ahead).add(behind);
    }
    const names = [...all];
    const columns = leaders.size > 1 || names.length === 2 ? names : [...leaders];
    table.replaceChildren();
    const head = table.createTHead().insertRow();
    for (const name of ["", ...columns]) addHeading(head, name);
    const body = table.createTBody();
    for (const name of names) {
      const row = body.insertRow();
      addHeading(row, name);
      for (const other of columns) {
        const [cell, test] = [row.insertCell(), tests.get(`${name}\n${other}`)];
        Object.assign(cell.dataset, { first: name, second: other, v: "" });
        if (test) Object.assign(cell, { className: test.finding, textContent: test.lead, title: test.sentence });
      }
    }
    table.style.setProperty("--ems", 14 + 3.6 * columns.length);
    setOptions(first, names, names[0]);
    setOptions(second, names, names[1]);
    highlight(figure);
    say();
  }

  setOptions(place, [...places.keys()], [...places.keys()].at(-1));
  place.addEventListener("change", draw);
  for (const select of [first, second]) select.addEventListener("change", say);
  table.addEventListener("click", ({ target }) => {
    if (!target.dataset.first) return;
    [first.value, second.value] = [target.dataset.first, target.dataset.second];
    say();
  });
  draw();
}

document.querySelectorAll(".matrix").forEach(setUpMatrix);
