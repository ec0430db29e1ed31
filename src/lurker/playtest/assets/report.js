for (const figure of document.querySelectorAll(".case")) {
  const marks = [...figure.querySelectorAll(".map [data-cause]")];
  const output = figure.querySelector("output");
  for (const mark of marks) {
    mark.onpointerenter = () => (output.textContent = mark.querySelector("title").textContent);
  }
  for (const row of figure.querySelectorAll("li[data-cause]")) {
    const layer = `.${row.parentElement.dataset.layer}`;
    const isOwn = (mark) => mark.dataset.cause === row.dataset.cause && mark.closest(layer);
    row.onpointerenter = row.onfocus = () => {
      for (const mark of marks) mark.classList.toggle("dim", !isOwn(mark));
    };
    row.onpointerleave = row.onblur = () => {
      for (const mark of marks) mark.classList.remove("dim");
    };
  }
}
