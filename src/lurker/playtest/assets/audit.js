const readings = JSON.parse(document.getElementById("readings").textContent);
const output = document.querySelector("output");
const hint = output.textContent;

function reading(map, event) {
  const { reach, pixels, points, heat } = readings[map.dataset.storey];
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  let best = -1, least = reach ** 2;
  for (let spot = 0; spot < heat.length; spot++) {
    const apart = (pixels[2 * spot] - at.x) ** 2 + (pixels[2 * spot + 1] - at.y) ** 2;
    if (apart < least) [best, least] = [spot, apart];
  }
  if (best < 0) return hint;
  const size = points.length / heat.length;
  const place = `(${points.slice(size * best, size * (best + 1)).join(", ")})`;
  return heat[best] ? `${place} is watched ${heat[best] / 10}% of the time.` : `${place} is never watched.`;
}

function pointOut(item) {
  const { storey, x, y } = item.dataset;
  const ring = maps[storey].querySelector(".pointer");
  show(storey);
  ring.setAttribute("cx", x);
  ring.setAttribute("cy", y);
}

for (const map of maps) map.onpointermove = (event) => (output.textContent = reading(map, event));
for (const item of document.querySelectorAll("aside li")) {
  item.onpointerenter = item.onfocus = () => pointOut(item);
}
