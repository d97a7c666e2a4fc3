// Queries against n for each problem of a folder diff, under the line of its budget.

/** Maps values onto pixels, and picks round values for the ticks. */
function plotAxis(values, isLog, from, to) {
  const high = values.reduce((a, b) => Math.max(a, b), 1);
  const low = Math.max(
    1,
    values.reduce((a, b) => Math.min(a, b), high),
  );
  if (isLog) {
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

function caseShape({ name, old, new: now }, place) {
  const dot = (run, side) => {
    const { x, y } = place(run.n, run.queries);
    const hint = `${name}, ${side}: n = ${grouped(run.n)}, ${counted(run.queries, "query", "queries")}`;
    const kind = `${side} ${run.passes ? "" : "failed"}`;
    return svg(
      "circle",
      { cx: x, cy: y, r: side === "old" ? 5.5 : 3.5, class: kind },
      svg("title", {}, hint),
    );
  };
  const move = old && now ? segment(place(old.n, old.queries), place(now.n, now.queries)) : "";
  return svg(
    "g",
    { class: "case" },
    svg("path", { d: move }),
    old ? dot(old, "old") : "",
    now ? dot(now, "new") : "",
  );
}

function drawPlot(canvas, { cases, budget }, isLog) {
  const { width, height } = canvas.getBoundingClientRect();
  const runs = cases.flatMap((row) => [row.old, row.new]).filter(Boolean);
  const counts = [
    ...runs.flatMap((run) => [run.queries, run.budget ?? run.queries]),
    ...budget.map((at) => at[1]),
  ];
  const [left, right, top, bottom] = [60, width - 14, 22, height - 38];
  const across = plotAxis(
    runs.map((run) => run.n),
    isLog,
    left,
    right,
  );
  const up = plotAxis(counts, isLog, bottom, top);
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
    ...up.ticks.map((tick) => svgText(left - 8, up.at(tick), grouped(tick), "axis end")),
    ...across.ticks.map((tick) => svgText(across.at(tick), bottom + 13, grouped(tick), "axis")),
    svgText(left - 8, 7, "queries", "axis end"),
    svgText((left + right) / 2, height - 7, "n", "axis"),
    svg("polyline", { class: "limit", points: line.join(" ") }),
    svg("path", { class: "own-limit", d: ownBudgets.map(({ x, y }) => `M${x - 7} ${y}h14`).join("") }),
    ...cases.map((row) => caseShape(row, place)),
  );
}

document.querySelectorAll(".plot").forEach((figure, index) => {
  const plot = DATA.plots[index];
  const sizes = [...new Set(plot.cases.map((row) => (row.new ?? row.old).n))].sort((a, b) => a - b);
  // Suites tend to have sizes like 10, 100 and 30,000, which a linear axis would pile into a corner.
  let isLog = sizes.at(-1) > 10 * sizes[(sizes.length - 1) >> 1];
  const buttons = [...figure.querySelectorAll("button")];
  const draw = () => {
    for (const button of buttons) button.setAttribute("aria-pressed", (button.value === "log") === isLog);
    drawPlot(figure.querySelector("svg"), plot, isLog);
  };
  for (const button of buttons)
    button.addEventListener("click", () => ((isLog = button.value === "log"), draw()));
  addEventListener("resize", draw);
  draw();
});
