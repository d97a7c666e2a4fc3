// Ties the keyboard and the mouse to the open conversation.

function focusSearch() {
  byId("search").focus();
  byId("search").select();
}

const KEYS = {
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  ArrowLeft: () => go(view.row, 0),
  ArrowRight: () => go(view.row, 1),
  PageDown: () => step(view.list.rowsInSight()),
  PageUp: () => step(-view.list.rowsInSight()),
  Home: () => step(-view.rows.length),
  End: () => step(view.rows.length),
  "/": focusSearch,
  n: () => cycle(view.found, 1, goToMatch),
  N: () => cycle(view.found, -1, goToMatch),
  c: () => cycle(view.rows.changes, 1, goToChange),
  C: () => cycle(view.rows.changes, -1, goToChange),
  t: () => cycle(view.rows.testStarts(view.side), 1),
  T: () => cycle(view.rows.testStarts(view.side), -1),
  d: () => goToChange(view.rows.changes[0] ?? view.row),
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
  return KEYS[ALIASES[key] ?? key] ?? view.pictures[view.side].keys?.[key];
}

document.addEventListener("keydown", (event) => {
  // Some keyboards need Alt or AltGr for brackets.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]{}".includes(event.key));
  if (!view || isShortcut) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

document.addEventListener("click", (event) => {
  const { key, row, side, exchange } =
    event.target.closest("[data-key], [data-side], [data-exchange]")?.dataset ?? {};
  if (exchange) go(view.rows.rowOf(view.side, Number(exchange)));
  if (key) KEYS[key]();
  if (side) go(Number(row ?? view.row), Number(side));
});

byId("map").addEventListener("click", (event) => {
  const { top, height } = byId("map").getBoundingClientRect();
  go(Math.floor(((event.clientY - top) / height) * view.rows.length));
});

byId("search").addEventListener("input", search);
byId("controls").addEventListener("input", drawView);
byId("list").addEventListener("scroll", () => view?.list.followScroll());
addEventListener("resize", () => {
  if (view) drawView();
});
