"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const [main, evidence] = [document.querySelector("main"), byId("evidence")];
const marks = all(".mark");
let shown = marks;
let chosen = null;

// Each label column is pinned after the one before it, while they leave half of the width free.
function pinLabels(grid) {
  const labels = all(".label", grid);
  const edge = grid.getBoundingClientRect().left;
  const lefts = labels.map((cell) => cell.getBoundingClientRect().left - edge);
  if (labels.some((cell, n) => lefts[n] + cell.offsetWidth > grid.clientWidth / 2)) return;
  labels.forEach((cell, n) => (cell.style.left = `${lefts[n]}px`));
}

function choose(mark) {
  chosen?.removeAttribute("aria-current");
  chosen = mark;
  mark?.setAttribute("aria-current", "true");
  byId("hint").hidden = Boolean(mark);
  evidence.innerHTML = mark ? byId(mark.dataset.finding).innerHTML : "";
  evidence.scrollTop = 0;
  all(".grid", evidence).forEach(pinLabels);
  all("[data-table]", evidence).forEach(showWholeIfItFits);
  const place = mark ? `${shown.indexOf(mark) + 1} of ` : "";
  byId("position").textContent = `${place}${shown.length}${mark ? "" : " marked"}`;
}

// Put the whole table in place of its excerpt, with the same cells lit.
function showWhole(button) {
  const [excerpt, whole] = [button.closest("figure"), byId(`t${button.dataset.table}`).cloneNode(true)];
  whole.removeAttribute("id");
  const lit = new Set(all("[data-lit]", excerpt).map((cell) => cell.dataset.cell));
  for (const cell of all("[data-cell]", whole)) if (lit.has(cell.dataset.cell)) cell.dataset.lit = "value";
  excerpt.replaceWith(whole);
  const [grid, cell] = [whole.querySelector(".grid"), whole.querySelector("[data-lit]")];
  pinLabels(grid);
  const [box, view] = [cell.getBoundingClientRect(), grid.getBoundingClientRect()];
  grid.scrollTo(box.right - view.left - grid.clientWidth, box.top - view.top - grid.clientHeight / 2);
  return whole;
}

function showWholeIfItFits(button) {
  if (byId(`t${button.dataset.table}`).querySelector("table").rows.length > 24) return;
  const [excerpt, whole] = [button.closest("figure"), showWhole(button)];
  const scrolls = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
  if ([evidence, ...all(".grid", evidence)].some(scrolls)) whole.replaceWith(excerpt);
}

// Not scrollIntoView, which would also scroll a page that frames this one.
function reveal(mark) {
  const [box, view] = [mark.getBoundingClientRect(), main.getBoundingClientRect()];
  if (box.top < view.top + 16 || box.bottom > view.bottom - 16) main.scrollTop += box.top - view.top - view.height / 3;
}

function step(by) {
  const at = shown.indexOf(chosen);
  const next = shown.at(at < 0 ? Math.min(by, 0) : (at + by) % shown.length);
  if (!next) return null;
  choose(next);
  reveal(next);
  return next;
}

function filter() {
  const wanted = all("#counts input:checked").map((box) => box.value);
  shown = marks.filter((mark) => wanted.includes(mark.dataset.status));
  for (const mark of marks) {
    const off = !wanted.includes(mark.dataset.status);
    if (off === mark.classList.contains("off")) continue;
    mark.classList.toggle("off", off);
    if (!mark.matches(".figure")) mark.parentElement.classList.toggle("off", off);
    mark.tabIndex = off ? -1 : 0;
    mark.role = off ? null : "button";
  }
  byId("previous").disabled = byId("next").disabled = !shown.length;
  choose(shown.includes(chosen) ? chosen : null);
}

main.addEventListener("click", ({ target }) => {
  const mark = target.closest(".mark:not(.off)") ?? target.closest(".judged:not(.off)")?.lastElementChild;
  if (mark) choose(mark);
});
evidence.addEventListener("click", ({ target }) => target.matches("[data-table]") && showWhole(target));
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n" || event.key === "p") step(event.key === "n" ? 1 : -1)?.focus({ preventScroll: true });
  else if (event.key === "Escape") choose(null);
  else if ((event.key === "Enter" || event.key === " ") && event.target.matches(".mark:not(.off)")) choose(event.target);
  else return;
  event.preventDefault();
});
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("counts").addEventListener("change", filter);
byId("print").addEventListener("click", () => print());
byId("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});

filter(); // a reloaded page keeps its boxes as they were
const flag = shown.find((mark) => mark.dataset.status === "refuted");
if (flag) {
  choose(flag);
  // A frame has no size until its page has laid it out.
  const sized = new ResizeObserver(() => main.clientHeight && (sized.disconnect(), reveal(flag)));
  sized.observe(main);
}
