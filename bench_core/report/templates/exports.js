// Every export comes from the page itself, so it works without the folder.
const PNG_PIXELS_PER_POINT = 2.5;

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

async function rasterised(svg, markup) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = svg.viewBox.baseVal.width * PNG_PIXELS_PER_POINT;
  canvas.height = svg.viewBox.baseVal.height * PNG_PIXELS_PER_POINT;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function contentOf(link) {
  if (link.dataset.packed) return unpacked(link.dataset.packed);
  const svg = link.closest("figure").querySelector("svg");
  const markup = new XMLSerializer().serializeToString(svg);
  return link.download.endsWith(".svg") ? new Blob([markup], { type: "image/svg+xml" }) : rasterised(svg, markup);
}

for (const link of document.querySelectorAll(".files a")) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const href = URL.createObjectURL(await contentOf(link));
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  });
}
