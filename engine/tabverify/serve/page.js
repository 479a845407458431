"use strict";
const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const FIELDS = ["text", "table", "question", "decimal", "encoding"];
const EXAMPLE = {
  text: "West had the most orders in 2024. North had 1,395 orders in 2024. South had 901 orders in 2024.",
  table: "Region,Orders 2023,Orders 2024\nNorth,1240,1395\nSouth,980,910\nWest,1510,1622",
};

let chosen = { document: [], files: [] };
let putAside = null; // the user's own work, while the example is shown
let reported = null; // what the report on show was made from
let running = null;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The input

const typed = () => Object.fromEntries(FIELDS.map((id) => [id, byId(id).value]));
const work = () => ({ typed: typed(), chosen });
const sameTyped = (one, other) => FIELDS.every((id) => (one[id] ?? "") === (other[id] ?? ""));

function setWork(next) {
  for (const id of FIELDS) byId(id).value = next.typed[id] ?? "";
  setFiles(next.chosen ?? { document: [], files: [] });
}

function setFiles(change) {
  chosen = { ...chosen, ...change };
  for (const [kind, files] of Object.entries(chosen)) {
    const items = files.map((file) => {
      const remove = Object.assign(element("button", "Remove"), { type: "button", ariaLabel: `Remove ${file.name}` });
      remove.addEventListener("click", () => setFiles({ [kind]: files.filter((other) => other !== file) }));
      return element("li", file.name, remove);
    });
    byId(kind).replaceChildren(...items);
  }
  byId("text").hidden = chosen.document.length > 0; // its text stays, for when the document is removed
  changed();
}

function addFiles(kind, files) {
  if (kind === "document" && files.length > 1) {
    byId("error").textContent = "Only one document is checked at a time. Files of tables go under Tables.";
  } else if (files.length) {
    const kept = kind === "files" ? chosen.files.filter((old) => !files.some((file) => file.name === old.name)) : [];
    setFiles({ [kind]: [...kept, ...files] });
  }
}

function changed() {
  const files = ({ document, files }) => [...document, null, ...files];
  const [now, then] = [files(chosen), reported ? files(reported.chosen) : []];
  const same = reported && sameTyped(reported.typed, typed()) && now.length === then.length;
  byId("stale").hidden = Boolean(same && now.every((file, n) => file === then[n]));
  byId("restore").hidden = !putAside;
  // For this tab only: the text may be confidential.
  try {
    sessionStorage.removeItem("work");
    sessionStorage.setItem("work", JSON.stringify({ typed: typed(), putAside: putAside?.typed }));
    window.onbeforeunload = null;
  } catch {
    window.onbeforeunload = (event) => event.preventDefault(); // too long to keep, so ask first
  }
}

for (const [kind, side] of [["document", byId("text-side")], ["files", byId("table-side")]]) {
  const input = byId(`${kind}-input`);
  byId(`choose-${kind}`).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    addFiles(kind, [...input.files]);
    input.value = ""; // so that the same file, saved again, can be chosen again
  });
  side.addEventListener("dragover", () => side.classList.add("dropping"));
  side.addEventListener("dragleave", () => side.classList.remove("dropping"));
  side.addEventListener("drop", (event) => {
    side.classList.remove("dropping");
    addFiles(kind, [...event.dataTransfer.files]);
  });
}
// A browser would leave the page to show a dropped file.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
form.addEventListener("input", changed);

byId("example").addEventListener("click", () => {
  const own = !sameTyped(typed(), {}) || chosen.document.length || chosen.files.length;
  if (own && !putAside && !sameTyped(typed(), EXAMPLE)) putAside = work();
  else if (own && !sameTyped(typed(), EXAMPLE) && !confirm("Replace your changes with the example?")) return;
  setWork({ typed: EXAMPLE });
  form.requestSubmit();
});
byId("restore").addEventListener("click", () => {
  if (!sameTyped(typed(), EXAMPLE) && !confirm("Replace your changes with your earlier work?")) return;
  const own = putAside;
  putAside = null;
  setWork(own);
});

// The check

class Refusal extends Error {}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(";base64,").at(-1) });
    reader.onerror = () => reject(new Refusal(`Cannot read ${file.name}. If it has changed, choose it again.`));
    reader.readAsDataURL(file);
  });
}

async function bodyOf({ typed, chosen }) {
  const most = Number(form.dataset.maxBody);
  const size = [...chosen.document, ...chosen.files].reduce((sum, file) => sum + file.size, 0);
  if ((size * 4) / 3 > most) {
    throw new Refusal(`The files are too large: this server takes ${(most * 0.75) / 2 ** 20} MiB in all.`);
  }
  const [[document], files] = await Promise.all([chosen.document, chosen.files].map((list) => Promise.all(list.map(encoded))));
  return JSON.stringify({ ...typed, document, files });
}

// Each line of the answer is a report of progress, but for the last.
async function lastLine(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const [first, ...others] = piece.value.split("\n");
    const lines = [rest + first, ...others];
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (!("total" in line)) return line;
      onProgress(line);
    }
  }
  return JSON.parse(rest);
}

function showProgress({ done, total }) {
  const bar = document.querySelector("progress");
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  byId("doing").textContent = total ? `Checked ${done} of ${total}` : "Reading…";
}

function offer(id, name, content, type) {
  const link = byId(id);
  URL.revokeObjectURL(link.href);
  Object.assign(link, { download: name, href: URL.createObjectURL(new Blob([content], { type })) });
}

function understood({ name, size, notes, columns }) {
  const headings = ["Column", "Read as", "For example", columns.some((column) => column[3]) ? "Doubt" : ""];
  const row = (tag, texts) => element("tr", ...texts.map((text) => element(tag, text)));
  return [
    element("p", element("b", name), ` ${size}`),
    ...notes.map((note) => element("p", note)),
    element("table", row("th", headings), ...columns.map((texts) => row("td", texts))),
  ];
}

function show(answer, made) {
  const stem = made.chosen.document[0]?.name.replace(/\.[^.]*$/, "") ?? "tabverify";
  const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  offer("save-report", `${stem}-report.html`, answer.report, "text/html");
  offer("save-xlsx", `${stem}-ledger.xlsx`, bytes(answer.xlsx), "application/octet-stream");
  offer("save-csv", `${stem}-ledger.csv`, bytes(answer.csv), "text/csv");
  const [summary, list] = byId("understood").children;
  const [first, second] = answer.tables;
  summary.textContent = second ? `How the ${answer.tables.length} tables were read` : `How the table was read: ${first.size.replace(/, [^,]*$/, "")}`;
  list.replaceChildren(...answer.tables.flatMap(understood));
  reported = made;
  changed();
  byId("result").hidden = false;
  const frame = { title: "Report", sandbox: "allow-scripts allow-modals", srcdoc: answer.report };
  byId("report").replaceChildren(Object.assign(element("iframe"), frame));
  byId("result").scrollIntoView();
}

function setRunning(controller) {
  running = controller;
  byId("busy").hidden = !controller;
  byId("check").disabled = byId("example").disabled = Boolean(controller);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const made = work();
  byId("error").textContent = "";
  setRunning(new AbortController());
  showProgress({ done: 0, total: 0 });
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal: running.signal };
    const response = await fetch("review", { ...request, body: await bodyOf(made) });
    const answer = await lastLine(response, showProgress);
    if (answer.error) throw new Refusal(answer.error);
    show(answer, made);
  } catch (error) {
    const cause = error instanceof Refusal ? error.message : "The server did not answer. Your input is kept: try again.";
    byId("error").textContent = running.signal.aborted ? "The check was cancelled." : cause;
    if (/under Options/.test(cause)) form.querySelector("details").open = true;
  } finally {
    setRunning(null);
  }
});
byId("cancel").addEventListener("click", () => running?.abort());

try {
  const kept = JSON.parse(sessionStorage.getItem("work"));
  putAside = kept?.putAside ? { typed: kept.putAside } : null;
  if (kept) setWork({ typed: kept.typed });
} catch {
  // Storage is turned off, so there is nothing to restore.
}
