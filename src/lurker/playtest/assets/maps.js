"use strict";
const maps = [...document.querySelectorAll("svg.map")];
const tabs = [...document.querySelectorAll("nav button")];

function show(storey) {
  for (const map of maps) map.classList.toggle("off", map.dataset.storey !== storey);
  for (const tab of tabs) tab.setAttribute("aria-pressed", tab.dataset.storey === storey);
}

for (const tab of tabs) tab.onclick = () => show(tab.dataset.storey);
for (const box of document.querySelectorAll("form input")) {
  box.onchange = () => {
    for (const layer of document.querySelectorAll(`.map .${box.name}`)) {
      layer.classList.toggle("off", !box.checked);
    }
  };
  box.onchange();
}
show(document.body.dataset.storey);

