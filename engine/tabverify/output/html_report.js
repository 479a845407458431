"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const claims = all(".claim");
const shown = () => claims.filter((claim) => !claim.classList.contains("off"));
let chosen = null;

// Show one claim, or with none one table, or with neither every table.
function choose(claim, table = claim?.dataset.table) {
  if (chosen) {
    chosen.removeAttribute("aria-current");
    byId(chosen.getAttribute("aria-controls")).hidden = true;
  }
  chosen = claim;
  byId("hint").hidden = Boolean(claim);
  for (const cell of all("[data-lit]")) delete cell.dataset.lit;
  for (const figure of all("figure")) figure.hidden = Boolean(claim || table) && figure.id !== `t${table}`;
  document.querySelector("aside").scrollTop = 0;
  if (!claim) return;
  claim.setAttribute("aria-current", "true");
  byId(claim.getAttribute("aria-controls")).hidden = false;
  for (const entry of claim.dataset.cells?.match(/\S+/g) ?? []) {
    const [place, role] = entry.split(":");
    byId(`t${table}`).querySelector(`[data-cell="${place}"]`).dataset.lit = role;
  }
  document.querySelector('[data-lit="value"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function step(by) {
  const from = claims.indexOf(chosen);
  const ring = by > 0 ? shown() : shown().reverse();
  const next = ring.find((claim) => (claims.indexOf(claim) - from) * by > 0) ?? ring[0];
  if (next) {
    next.focus();
    choose(next);
  }
}

function filter() {
  const wanted = all("header input:checked").map((box) => box.value);
  for (const claim of claims) {
    const off = !wanted.includes(claim.dataset.label);
    claim.classList.toggle("off", off);
    claim.tabIndex = off ? -1 : 0;
    claim.role = off ? null : "button";
  }
  if (chosen?.classList.contains("off")) choose(null);
}

document.querySelector("main").addEventListener("click", (event) => {
  const target = event.target.closest(".claim:not(.off), button");
  if (target) choose(target.matches(".claim") ? target : null, target.dataset.table);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n" || event.key === "p") step(event.key === "n" ? 1 : -1);
  else if (event.key === "Escape") choose(null);
  else if ((event.key === "Enter" || event.key === " ") && event.target.matches(".claim:not(.off)")) choose(event.target);
  else return;
  event.preventDefault();
});
document.querySelector("header").addEventListener("change", filter);
byId("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});

filter(); // a reloaded page keeps its boxes as they were
choose(shown().find((claim) => claim.dataset.label === "refuted") ?? null);
