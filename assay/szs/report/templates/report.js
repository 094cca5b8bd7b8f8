// The problem-by-prover table. Only one page of rows is in the document at a time.
"use strict";

const PAGE = 100;
// The places in a run's list, as `render.py` packs it.
const [OUTCOME, STATUS, OWN_WORD, EVIDENCE, RULE, FILE, COMMAND, OUTPUT, SECONDS, CPU, MEMORY, LINE] =
  Array(12).keys();
const SOLVED = new Set(["proved", "refuted", "other"]);

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const text = (run, field) => data.texts[run[field]];
const solves = (run) => run !== null && SOLVED.has(text(run, OUTCOME));

const rows = data.rows.map(([name, declared, clash, notRun, runs], order) => ({
  name, declared, clash, notRun, runs, order,
  solvers: runs.filter(solves).length,
  lowerName: name.toLowerCase(),
}));

// Each view asks about a row's runs: those of all provers, or of the one that is chosen.
const VIEWS = {
  all: (row, runs) => row.notRun || runs.some(Boolean),
  clash: (row, runs) => row.clash && runs.some(Boolean),
  solved: (row, runs) => runs.some(solves),
  unique: (row, runs) => row.solvers === 1 && runs.some(solves),
  missed: (row, runs) => row.solvers > 0 && runs.some((run) => run && !solves(run)),
  unsolved: (row, runs) => VIEWS.all(row, runs) && !runs.some(solves),
};

let matching = rows;
let first = 0;
let sorting = { column: "", direction: 1 };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function duration(seconds) {
  return seconds === null ? "" : `${seconds.toFixed(seconds < 100 ? 2 : 0)} s`;
}

function timeToSolve(run) {
  return solves(run) ? run[SECONDS] ?? Number.MAX_VALUE : Infinity;
}

function filter() {
  const view = byId("view").value;
  const prover = byId("prover").value;
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const inView = VIEWS[view] ?? ((row, runs) => runs.some((run) => run && text(run, OUTCOME) === view));
  matching = rows.filter((row) => {
    const runs = prover === "" ? row.runs : [row.runs[prover]];
    const has = (word) =>
      row.lowerName.includes(word) || runs.some((run) => run && text(run, STATUS).startsWith(word));
    return inView(row, runs) && words.every(has);
  });
  matching.sort(compareRows);
  turnTo(0);
}

// Contradictions stay first, and what a prover did not solve last, in either direction.
function compareRows(a, b) {
  const { column, direction } = sorting;
  if (!a.clash !== !b.clash) return a.clash ? -1 : 1;
  if (column === "") return (a.order - b.order) * direction;
  const [one, other] = [a, b].map((row) => timeToSolve(row.runs[column]));
  if (one === other) return a.order - b.order;
  return Math.max(one, other) === Infinity ? Math.sign(one - other) : (one - other) * direction;
}

function turnTo(start) {
  first = start;
  const shown = matching.slice(first, first + PAGE);
  byId("matrix").tBodies[0].replaceChildren(...(shown.length ? shown.map(tableRow) : [emptyRow()]));
  const [from, to, all] = [first + 1, first + shown.length, matching.length].map((n) => n.toLocaleString("en"));
  byId("count").textContent = shown.length ? `${from}–${to} of ${all}` : "0 problems";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE >= matching.length;
  byId("rows").scrollTop = 0;
}

function emptyRow() {
  return element("tr", "", wideCell("muted empty", "No problem matches this filter."));
}

function wideCell(className, words) {
  const cell = element("td", className, words);
  cell.colSpan = data.provers.length + 1;
  return cell;
}

function tableRow(row) {
  const name = element("th", "", row.name);
  name.scope = "row";
  if (row.clash) {
    name.append(element("span", "badge", "contradiction"));
    name.title = row.clash;
  }
  if (row.declared) name.append(element("small", "muted", `declares ${row.declared}`));
  if (row.notRun) return element("tr", "", name, wideCell("muted", `not run: ${row.notRun}`));
  const quickest = Math.min(...row.runs.map(timeToSolve));
  const cells = row.runs.map((run, column) => {
    if (run === null) return element("td", "muted", "–");
    const time = element("span", solves(run) && run[SECONDS] === quickest ? "quickest" : "", duration(run[SECONDS]));
    const button = element("button", text(run, OUTCOME), text(run, STATUS), time);
    button.onclick = () => showRun(row, column);
    return element("td", "", button);
  });
  return element("tr", row.clash ? "clash" : "", name, ...cells);
}

function showRun(row, column) {
  const run = row.runs[column];
  const code = (words) => words && element("code", "", words);
  const facts = {
    "Verdict": text(run, STATUS),
    "Its own word": text(run, OWN_WORD) !== text(run, STATUS) && text(run, OWN_WORD),
    "Declared": row.declared,
    "Contradiction": row.clash,
    [run[LINE] ? `Evidence, line ${run[LINE]}` : "Evidence"]: code(text(run, EVIDENCE)),
    "Rule": text(run, RULE),
    "Time": duration(run[SECONDS]) + (run[CPU] === null ? "" : ` by the clock, ${duration(run[CPU])} of CPU`),
    "Peak memory": run[MEMORY] && `${run[MEMORY]} MB`,
    "File": code(text(run, FILE)),
    "Command": code(text(run, COMMAND)?.replaceAll("\0", () => quoted(text(run, FILE)))),
    "Output": text(run, OUTPUT) && link(text(run, OUTPUT)),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  byId("run-title").textContent = `${data.provers[column]} on ${row.name}`;
  byId("run").querySelector("dl").replaceChildren(
    ...known.flatMap(([label, value]) => [element("dt", "", label), element("dd", "", value)]),
  );
  byId("run").showModal();
}

function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

function link(path) {
  const anchor = element("a", "", path.replace(/^\.\//, ""));
  anchor.href = path.split("/").map(encodeURIComponent).join("/");
  return anchor;
}

function sortBy(button) {
  const column = button.dataset.sort;
  sorting = { column, direction: column === sorting.column ? -sorting.direction : 1 };
  byId("matrix").querySelector("[aria-sort]").removeAttribute("aria-sort");
  button.parentNode.setAttribute("aria-sort", sorting.direction > 0 ? "ascending" : "descending");
  filter();
}

function onClick(selector, act) {
  for (const node of document.querySelectorAll(selector)) node.addEventListener("click", () => act(node));
}

for (const id of ["search", "view", "prover"]) byId(id).addEventListener("input", filter);
onClick("#previous", () => turnTo(first - PAGE));
onClick("#next", () => turnTo(first + PAGE));
onClick("[data-sort]", sortBy);
onClick("[data-view]", ({ dataset }) => {
  byId("search").value = "";
  byId("view").value = dataset.view;
  byId("prover").value = dataset.prover;
  filter();
});
onClick("[data-curve]", (button) => {
  const off = byId(`curve-${button.dataset.curve}`).classList.toggle("off");
  button.setAttribute("aria-pressed", String(!off));
});
onClick("#close", () => byId("run").close());
filter();
