// Pointing at a mark reads it out, and clicking it, or a name, chooses its method.
const REACH_PIXELS = 16;
const reading = document.getElementById("reading");

function nearestMark(svg, marks, event) {
  const toScreen = svg.getScreenCTM();
  let nearest = null;
  let least = REACH_PIXELS;
  for (const [x, y, method, text] of marks) {
    const point = new DOMPoint(x, y).matrixTransform(toScreen);
    // Of marks that overlap, a chosen method's is read.
    const distance = Math.hypot(point.x - event.clientX, point.y - event.clientY) - (boxes.get(method)?.checked ? 4 : 0);
    if (distance < least) [least, nearest] = [distance, { point, method, text }];
  }
  return nearest;
}

function readOut(mark) {
  reading.hidden = mark === null;
  if (mark === null) return;
  reading.textContent = mark.text;
  const { x, y } = mark.point;
  const left = Math.max(4, Math.min(x + 12, document.documentElement.clientWidth - reading.offsetWidth - 4));
  const top = y - reading.offsetHeight - 10 > 40 ? y - reading.offsetHeight - 10 : y + 14;
  reading.style.translate = `${left + scrollX}px ${top + scrollY}px`;
}

for (const figure of document.querySelectorAll(".plot")) {
  const svg = figure.querySelector("svg");
  const marks = JSON.parse(figure.querySelector("script").textContent);
  svg.addEventListener("pointermove", (event) => readOut(nearestMark(svg, marks, event)));
  svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && readOut(null));
  svg.addEventListener("click", (event) => {
    const named = event.target.closest("text")?.closest("[data-method]");
    const mark = named ? null : nearestMark(svg, marks, event);
    readOut(mark);
    if (named) toggleMethod(named.dataset.method);
    else if (mark && event.pointerType !== "touch") toggleMethod(mark.method); // A tap only reads.
  });
  figure.querySelector(".frame").addEventListener("scroll", () => readOut(null));
  figure.querySelector(".enlarge").addEventListener("click", ({ target }) => {
    target.setAttribute("aria-pressed", figure.classList.toggle("large"));
    readOut(null);
  });
}
