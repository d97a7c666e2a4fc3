// Queries against n for each problem of a folder diff, under the line of its budget.

/** Maps values onto pixels, and picks round values for the ticks. */
function plotAxis(values, scale, from, to) {
  const high = values.reduce((a, b) => Math.max(a, b), 1);
  const low = Math.max(
    1,
    values.reduce((a, b) => Math.min(a, b), high),
  );
  if (scale === "log") {
    const [first, last] = [Math.log10(low) - 0.1, Math.log10(high) + 0.1];
    const steps = Math.abs(to - from) / (last - first) < 150 && last - first > 2 ? [1] : [1, 2, 5];
    const ticks = range(0, Math.floor(last)).flatMap((power) => steps.map((step) => step * 10 ** power));
    // Zero has no logarithm, so it sits on the axis.
    const at = (value) => from + (Math.max(0, Math.log10(value) - first) / (last - first)) * (to - from);
    return { at, ticks: ticks.filter((tick) => tick >= 10 ** first && tick <= 10 ** last) };
  }
  const power = 10 ** Math.max(0, Math.floor(Math.log10(high / 5)));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((step) => high / step <= 6);
  const ticks = range(0, Math.floor((high * 1.05) / step)).map((count) => count * step);
  return { at: (value) => from + (value / (high * 1.05)) * (to - from), ticks };
}

function moveShape({ old, new: now }, place) {
  if (!old || !now) return "";
  return svg("path", { class: "move", d: segment(place(old.n, old.queries), place(now.n, now.queries)) });
}

/** A dot leads to its case. Later dots cover earlier ones, so new runs, worse cases and failures go last. */
function dotShapes(cases, place) {
  const dots = SIDES.flatMap((side) =>
    cases.toReversed().map((row) => ({ name: row.name, side, run: row[side] })),
  );
  const drawn = dots.filter(({ run }) => run).sort((a, b) => b.run.passes - a.run.passes);
  return drawn.map(({ name, side, run }) => {
    const { x, y } = place(run.n, run.queries);
    const hint = `${name}, ${side}: n = ${run.n}, ${counted(run.queries, "query", "queries")}, ${run.verdict}`;
    const kind = run.passes ? side : `${side} failed`;
    const circle = svg("circle", { cx: x, cy: y, r: side === "old" ? 6.5 : 4, class: kind });
    // The table has the same links, so the keyboard need not pass through these.
    return svg("a", { href: `#${caseAddress(name)}`, tabindex: -1 }, svg("title", {}, hint), circle);
  });
}

function drawPlot(canvas, { cases, budget, scale }) {
  const { width, height } = canvas.getBoundingClientRect();
  const runs = cases.flatMap((row) => [row.old, row.new]).filter(Boolean);
  const counts = [
    ...runs.flatMap((run) => [run.queries, run.budget ?? run.queries]),
    ...budget.map((at) => at[1]),
  ];
  const [left, right, top, bottom] = [60, width - 14, 22, height - 38];
  const across = plotAxis(
    runs.map((run) => run.n),
    scale,
    left,
    right,
  );
  const up = plotAxis(counts, scale, bottom, top);
  const place = (n, queries) => ({ x: across.at(n), y: up.at(queries) });
  const line = budget.map((at) => place(...at)).map(({ x, y }) => `${x},${y}`);
  // A case gets a tick of its own where the line doesn't show its budget.
  const onLine = new Map(budget.length > 1 ? budget : []);
  const ownBudgets = runs
    .filter((run) => run.budget !== null && run.budget !== onLine.get(run.n))
    .map((run) => place(run.n, run.budget));
  canvas.replaceChildren(
    svg("path", { class: "grid", d: up.ticks.map((tick) => `M${left} ${up.at(tick)}H${right}`).join("") }),
    svg("path", {
      class: "grid",
      d: across.ticks.map((tick) => `M${across.at(tick)} ${top}V${bottom}`).join(""),
    }),
    ...up.ticks.map((tick) => svgText(left - 8, up.at(tick), tick, "axis end")),
    ...across.ticks.map((tick) => svgText(across.at(tick), bottom + 13, tick, "axis")),
    svgText(left - 8, 7, "queries", "axis end"),
    svgText((left + right) / 2, height - 7, "n", "axis"),
    svg("polyline", { class: "limit", points: line.join(" ") }),
    svg("path", { class: "own-limit", d: ownBudgets.map(({ x, y }) => `M${x - 7} ${y}h14`).join("") }),
    ...cases.map((row) => moveShape(row, place)),
    ...dotShapes(cases, place),
  );
}

/** Suites tend to have sizes like 10, 100 and 30000, which a linear axis would pile into a corner. */
function usualScale(cases) {
  const sizes = [...new Set(cases.map((row) => (row.new ?? row.old).n))].sort((a, b) => a - b);
  return sizes.at(-1) > 10 * sizes[(sizes.length - 1) >> 1] ? "log" : "linear";
}

function drawPlots() {
  document.querySelectorAll(".plot").forEach((figure, index) => {
    const plot = DATA.plots[index];
    plot.scale ??= usualScale(plot.cases);
    for (const button of figure.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.value === plot.scale);
      button.onclick = () => {
        plot.scale = button.value;
        drawPlots();
      };
    }
    drawPlot(figure.querySelector("svg"), plot);
  });
}

addEventListener("resize", () => {
  if (!byId("folder").hidden) drawPlots();
});
