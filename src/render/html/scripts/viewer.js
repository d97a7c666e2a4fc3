// Ties the list, the search and the stage to the keyboard and the mouse.

const runs = DATA.runs.map((data) => new Run(data));
const rows = new Rows(runs, DATA.hunks);
const faults = runs.map((run, side) => rows.rowOf(side, run.fault));
const state = { row: 0, side: runs.length - 1, pattern: null, found: [] };
const list = new VirtualList(byId("list"), rows.length, drawRow);

const exchangeAt = (row, side) => rows.exchanges[side][row] ?? -1;

/** What to mark in a message: the text searched for, the token at fault, or where it leaves the other run's. */
function spotIn(row, side, speaker) {
  const { culprit, [speaker]: messages } = runs[side];
  const text = messages[exchangeAt(row, side)];
  const blamed = row === faults[side] && culprit?.speaker === speaker ? tokenAt(text, culprit.token) : null;
  // Replies to different queries differ as a matter of course.
  const [old, now] = runs.map((run, side) => run.solver[exchangeAt(row, side)]);
  const isComparable = rows.changed[row] && (speaker === "solver" || old === now);
  const other = isComparable ? runs[1 - side][speaker][exchangeAt(row, 1 - side)] : undefined;
  return matchIn(text, state.pattern) ?? blamed ?? (other === undefined ? null : differenceIn(text, other));
}

function drawCell(row, side) {
  const [run, index] = [runs[side], exchangeAt(row, side)];
  const cell = html("div", { class: "cell", "data-row": row, "data-side": side });
  cell.classList.toggle("current", row === state.row && side === state.side);
  cell.classList.add(index < 0 ? "absent" : run.kind(index));
  if (index < 0) return cell;
  if (rows.changed[row]) cell.classList.add(side === 0 ? "removed" : "added");
  cell.classList.toggle("at-fault", index === run.fault);
  if (run.kind(index) === "pass") return fill(cell, {}, [`pass ${run.passes[index]}`]);
  const said = (speaker) => {
    const spot = spotIn(row, side, speaker);
    // The cell cuts what it can't hold, but only we know which part must stay in sight.
    const room = spot?.end > 20 ? 20 : 200;
    return html("span", { class: speaker }, ...flatExcerpt(run[speaker][index], room, spot));
  };
  return fill(cell, {}, [html("span", { class: "number" }, run.mark(index)), said("solver"), said("jury")]);
}

function drawRow(row) {
  const attributes = { class: "row", id: `row-${row}`, role: "option", "aria-selected": row === state.row };
  return html("div", attributes, ...runs.map((_, side) => drawCell(row, side)));
}

function drawMap() {
  const changed = runs.length > 1 ? range(0, rows.length - 1).filter((row) => rows.changed[row]) : [];
  const layers = { changed, found: state.found, "at-fault": faults.filter((row) => row >= 0) };
  byId("marks").replaceChildren(
    ...Object.entries(layers).map(([kind, at]) => mapLayer(kind, at, rows.length)),
  );
}

function drawCount() {
  const [at, total] = [state.found.indexOf(state.row), state.found.length];
  const count = at < 0 ? counted(total, "match", "matches") : `${grouped(at + 1)} of ${grouped(total)}`;
  byId("count").textContent = state.pattern ? count : "";
}

function go(row, side = state.side) {
  state.row = clamp(row, 0, rows.length - 1);
  state.side = clamp(side, 0, runs.length - 1);
  if (exchangeAt(state.row, state.side) < 0) state.side = runs.length - 1 - state.side;
  list.reveal(state.row);
  byId("list").setAttribute("aria-activedescendant", `row-${state.row}`);
  byId("here").setAttribute("y", ((state.row + 0.5) / Math.max(1, rows.length)) * (MAP_STEPS - 2));
  for (const button of document.querySelectorAll("button[data-side]")) {
    button.setAttribute("aria-pressed", Number(button.dataset.side) === state.side);
  }
  drawCount();
  drawStage(runs[state.side], exchangeAt(state.row, state.side), (who) => spotIn(state.row, state.side, who));
}

/** Changes sides if only the other run matches. */
function goToMatch(row) {
  go(row, cellMatches(rows, row, state.side, state.pattern) ? state.side : runs.length - 1 - state.side);
}

/** Goes to the next or the previous of some rows, and round at the ends. */
function cycle(marked, step, visit = go) {
  const next = marked.find((row) => row > state.row) ?? marked[0];
  const previous = marked.findLast((row) => row < state.row) ?? marked.at(-1);
  if (marked.length > 0) visit(step > 0 ? next : previous);
}

/** The newer run's fault first; the other's when we are there already. */
function goToFault() {
  const sides = [1, 0].filter((side) => faults[side] >= 0);
  const side = sides.find((side) => side !== state.side || faults[side] !== state.row) ?? sides[0];
  if (side !== undefined) go(faults[side], side);
}

function goToAnswer() {
  const answers = runs.map((run, side) => rows.rowOf(side, run.answerAt));
  const side = answers[state.side] >= 0 ? state.side : runs.length - 1 - state.side;
  if (answers[side] >= 0) go(answers[side], side);
}

/** The row that "#12" names, or -1. */
function rowNamed(text) {
  const number = /^#([1-9]\d*)$/.exec(text.trim())?.[1];
  return number ? rows.rowOfQuery(state.side, Number(number)) : -1;
}

function search() {
  const named = rowNamed(byId("search").value);
  state.pattern = named < 0 ? searchPattern(byId("search").value) : null;
  state.found = matchingRows(rows, state.pattern);
  drawMap();
  if (state.found.length > 0) goToMatch(state.found.find((row) => row >= state.row) ?? state.found[0]);
  else go(named >= 0 ? named : state.row);
}

const KEYS = {
  ArrowDown: () => go(state.row + 1),
  ArrowUp: () => go(state.row - 1),
  ArrowLeft: () => go(state.row, 0),
  ArrowRight: () => go(state.row, 1),
  PageDown: () => go(state.row + list.rowsInSight()),
  PageUp: () => go(state.row - list.rowsInSight()),
  Home: () => go(0),
  End: () => go(rows.length - 1),
  "/": () => (byId("search").focus(), byId("search").select()),
  n: () => cycle(state.found, 1, goToMatch),
  N: () => cycle(state.found, -1, goToMatch),
  c: () => cycle(rows.changes, 1),
  C: () => cycle(rows.changes, -1),
  d: () => go(DATA.divergence ?? state.row),
  f: goToFault,
  a: goToAnswer,
};
const ALIASES = { j: "ArrowDown", k: "ArrowUp", h: "ArrowLeft", l: "ArrowRight", g: "Home", G: "End" };

function actionFor({ key, shiftKey, target }) {
  if (target === byId("search")) {
    const leave = () => byId("list").focus();
    return { Enter: shiftKey ? KEYS.N : KEYS.n, Escape: leave, ArrowDown: KEYS.n, ArrowUp: KEYS.N }[key];
  }
  if (target.type === "range" && ["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) return undefined;
  return KEYS[ALIASES[key] ?? key] ?? pictureOf(runs[state.side]).keys?.[key];
}

document.addEventListener("keydown", (event) => {
  // Some keyboards need Alt or AltGr for brackets.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]{}".includes(event.key));
  const action = isShortcut ? undefined : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
byId("search").addEventListener("input", search);
byId("controls").addEventListener("input", () => go(state.row));
byId("map").addEventListener("click", (event) => {
  const { top, height } = byId("map").getBoundingClientRect();
  go(Math.floor(((event.clientY - top) / height) * rows.length));
});
document.addEventListener("click", (event) => {
  const { key, row, side } = event.target.closest("[data-key], [data-side]")?.dataset ?? {};
  if (key) KEYS[key]();
  if (side) go(Number(row ?? state.row), Number(side));
});
addEventListener("resize", () => go(state.row));
addEventListener("hashchange", () => rowNamed(location.hash) >= 0 && go(rowNamed(location.hash)));

// A short conversation doesn't scroll, and then its map lines up with its rows.
byId("map").style.maxHeight = `${list.trackHeight}px`;
drawMap();
const starts = [
  rowNamed(location.hash),
  DATA.divergence ?? -1,
  faults.at(-1),
  rows.rowOfQuery(state.side, 1),
];
go(starts.find((row) => row >= 0) ?? 0);
byId("list").focus({ preventScroll: true });
