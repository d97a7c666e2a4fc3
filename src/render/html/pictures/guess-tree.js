// `guess-tree`: the tree with the components of one prefix of the query, over a chart of the reply.

const TINTS = 8;
const CHART_HEIGHT = 64;
const TREE_BOX = { width: 720, height: 360 };

/** Disjoint sets of the vertices 1..n. `join(u, v)` keeps the name of `v`'s set. */
function disjointSets(n) {
  const leader = range(0, n);
  const find = (v) => {
    while (leader[v] !== v) v = leader[v] = leader[leader[v]];
    return v;
  };
  return { find, join: (u, v) => find(u) !== find(v) && (leader[find(u)] = find(v)) > 0 };
}

const pairsOf = (ends) => range(1, Math.floor(ends.length / 2)).map((at) => ends.slice(2 * at - 2, 2 * at));

function isTree(edges, n) {
  const sets = disjointSets(n);
  return (
    edges.length === n - 1 && edges.every((edge) => edge.every((v) => v >= 1 && v <= n) && sets.join(...edge))
  );
}

/** The slider that picks the prefix. The stage redraws when it moves. */
function prefixSlider(n) {
  const slider = html("input", { id: "prefix", type: "range", min: 1, max: n, value: Math.ceil(n * 0.6) });
  const move = (step) => () => {
    slider.value = slider.valueAsNumber + step;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const leap = Math.ceil(n / 20);
  const keys = { "[": move(-1), "]": move(1), "{": move(-leap), "}": move(leap) };
  return { slider, keys, controls: html("label", { class: "slider" }, html("span", {}, "prefix"), slider) };
}

/** The reply as a curve, lined up with the slider under it. */
function replyChart(reply, length, width, bottom) {
  const most = Math.max(...reply);
  const at = (count, index) => ({
    x: 64 + (index / (reply.length - 1)) * (width - 88),
    y: bottom - (count / most) * (CHART_HEIGHT - 20),
  });
  const curve = (counts) => counts.map(at).map(({ x, y }) => `L${x.toFixed(1)} ${y.toFixed(1)}`);
  const area = (counts, kind) =>
    svg("path", { class: `area ${kind}`, d: `M64 ${bottom}${curve(counts).join("")}V${bottom}z` });
  const now = at(reply[length - 1], length - 1);
  return [
    svgText(50, bottom - 16, "reply", "axis end"),
    area(reply, ""),
    area(reply.slice(0, length), "asked"),
    svg("circle", { class: "cursor", cx: now.x, cy: now.y, r: 3.5 }),
    svgText(now.x, now.y - 11, reply[length - 1], "axis asked"),
  ];
}

PICTURES["guess-tree"] = (run, shared) => {
  const { n } = run;
  const edges = pairsOf(run.secret ?? run.answer ?? []);
  if (!isTree(edges, n)) return NO_TREE;
  const vertices = range(1, n);
  const neighbours = range(0, n).map(() => []);
  for (const [u, v] of edges) (neighbours[u].push(v), neighbours[v].push(u));
  // The order of the edges must not move the picture, so that two runs on one tree look alike.
  neighbours.forEach((list) => list.sort((a, b) => a - b));
  shared[n] ??= prefixSlider(n);
  const { slider, keys, controls } = shared[n];
  let laidOut = null;

  /** Laid out in one box and then stretched, so that the tree keeps its shape as the panel changes. */
  function layout(width, height) {
    laidOut ??= layOutTree(neighbours, TREE_BOX.width, TREE_BOX.height);
    const [wider, taller] = [width / TREE_BOX.width, height / TREE_BOX.height];
    const gap = laidOut.gap * Math.sqrt(wider * taller);
    const points = laidOut.points.map(({ x, y }) => ({ x: x * wider, y: y * taller }));
    return { points, radius: gap >= 44 ? clamp(gap / 4.5, 11, 16) : clamp(gap / 4, 2, 7) };
  }

  function aboutAnswer(points) {
    const given = pairsOf(run.answer);
    const name = ([u, v]) => `${Math.min(u, v)}-${Math.max(u, v)}`;
    const without = (list, others) => {
      const names = new Set(others.map(name));
      return list.filter((edge) => !names.has(name(edge)));
    };
    const [missed, invented] = [without(edges, given), without(given, edges)];
    if (missed.length + invented.length === 0)
      return { caption: "The answer has exactly the secret's edges." };
    const readable = invented.filter((edge) => !edge.some(Number.isNaN));
    const some = (list) => list.slice(0, 3).map(name).join(", ") + (list.length > 3 ? ", …" : "");
    const listed = (list, noun) => counted(list.length, noun) + (list.length > 0 ? ` (${some(list)})` : "");
    return {
      lines: mistakeShapes(missed, invented, points),
      marked: [...new Set([...invented, ...missed].flat())].filter((v) => points[v]).slice(0, 16),
      markOf: (v) => (invented.some((edge) => edge.includes(v)) ? "wrong" : "missed"),
      caption: `The answer has ${listed(readable, "false edge")} and misses ${listed(missed, "edge")}.`,
      legend: MISTAKE_LEGEND,
    };
  }

  function aboutQuery(order, points) {
    const kept = order.slice(0, slider.valueAsNumber);
    const place = [];
    kept.forEach((v, at) => (place[v] = at));
    const inside = edges.filter((edge) => edge.every((v) => place[v] >= 0));
    // A component takes the tint of its first vertex, and so keeps it as the prefix grows.
    const sets = disjointSets(n);
    for (const edge of inside) sets.join(...edge.map(sets.find).sort((a, b) => place[b] - place[a]));
    const tintOf = (v) => `tint-${place[sets.find(v)] % TINTS}`;
    const tints = range(0, TINTS - 1).map((tint) => `tint-${tint}`);
    const components = counted(kept.length - inside.length, "component");
    const prefix = kept.length === 1 ? "The first vertex makes" : `The first ${kept.length} vertices make`;
    return {
      lines: tints.map((tint) =>
        edgeShapes(
          inside.filter(([u]) => tintOf(u) === tint),
          points,
          `kept ${tint}`,
        ),
      ),
      kindOf: (v) => (place[v] >= 0 ? `kept ${tintOf(v)}` : "left-out"),
      marked: [kept.at(-1)],
      markOf: () => "newest",
      caption: `${prefix} ${components}; the last one added is ${kept.at(-1)}.`,
      legend: { tints: "components of the prefix", "left-out": "not in the prefix" },
    };
  }

  function about(index, order, points) {
    if (run.judgesAnswer(index)) return aboutAnswer(points);
    if (order) return aboutQuery(order, points);
    return { caption: run.kind(index) === "query" ? ILLEGAL : `A tree of ${n} vertices.` };
  }

  function draw(index, width, height) {
    const query = run.query(index, n);
    const order = new Set(query).size === n ? query : null;
    controls.classList.toggle("unused", !order);
    const { points, radius } = layout(width, order ? height - CHART_HEIGHT : height);
    const plain = () => (radius < 10 ? "dot" : "");
    const {
      lines = [],
      kindOf = plain,
      marked = [],
      markOf,
      caption,
      legend = {},
    } = about(index, order, points);
    const reply = order ? numbersIn(run.jury[index]) : [];
    const hasChart = reply.length === n && reply.every((count) => count >= 1 && count <= n);
    const tags =
      radius < 10 ? marked.map((vertex) => ({ vertex, point: points[vertex], kind: markOf(vertex) })) : [];
    const shapes = [
      svg(
        "g",
        { class: radius < 4 ? "dense" : "" },
        edgeShapes(edges, points, radius < 4 ? "fine" : ""),
        ...lines,
        ...vertices.map((v) => vertexShape(v, points[v], radius, kindOf(v))),
      ),
      ...marked.map((v) => vertexShape(v, points[v], Math.max(5, radius), `${kindOf(v)} ${markOf(v)}`)),
      ...tagShapes(tags, width),
      ...(hasChart ? replyChart(reply, slider.valueAsNumber, width, height - 1) : []),
    ];
    return { shapes, caption, legend };
  }

  return { draw, controls, keys };
};
