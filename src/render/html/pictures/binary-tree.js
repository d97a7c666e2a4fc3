// `binary-tree`: the whole tree, with the path between the two vertices asked about.

/** The labels in heap order from slot 1, or null if these parents make no complete tree. */
function heapOf(parents, n) {
  if (parents?.length !== n || !parents.every((parent) => parent <= n)) return null;
  const children = range(0, n).map(() => []);
  parents.forEach((parent, at) => children[parent].push(at + 1));
  if (children[0].length !== 1) return null;
  const heap = [0, children[0][0]];
  for (let slot = 1; 2 * slot < n; slot++) {
    if (children[heap[slot]].length !== 2) return null;
    heap.push(...children[heap[slot]]);
  }
  return heap;
}

/** The slots from `a` up to the common ancestor and down to `b`. */
function heapPath(a, b) {
  if (a === b) return [a];
  return a > b ? [a, ...heapPath(a >> 1, b)] : [...heapPath(a, b >> 1), b];
}

PICTURES["binary-tree"] = (run) => {
  const { n } = run;
  const parents = run.secret ?? run.answer;
  const heap = heapOf(parents, n);
  if (!heap) return NO_TREE;
  const slotOf = [];
  heap.forEach((vertex, slot) => (slotOf[vertex] = slot));
  const levelOf = (vertex) => 31 - Math.clz32(slotOf[vertex]);
  const levels = Math.log2(n + 1);
  const vertices = range(1, n);
  const edgesTo = (list, among) => among.map((v) => [v, list[v - 1]]).filter(([, parent]) => parent !== 0);
  const wrong = run.secret && run.answer ? vertices.filter((v) => run.answer[v - 1] !== parents[v - 1]) : [];

  /** A leaf of the largest tree has about a pixel, so the tree opens up around the `focus` slots. */
  function layout(focus, width, height) {
    const rise = Math.min(110, (height - 48) / Math.max(1, levels - 1));
    const top = (height - rise * (levels - 1)) / 2;
    const weight = heap.map((_, slot) => (2 * slot > n ? 1 : 0));
    if (n > 63) for (const slot of focus) weight[slot] += n / 10 / Math.sqrt(focus.length);
    for (let slot = n; slot > 1; slot--) weight[slot >> 1] += weight[slot];
    const points = [];
    (function place(slot, left, space) {
      const radius = space >= 32 && rise >= 30 ? 14 : clamp(space / 3.2, 0.6, 5);
      points[heap[slot]] = { x: left + space / 2, y: top + levelOf(heap[slot]) * rise, radius };
      if (2 * slot > n) return;
      const share = (space * weight[2 * slot]) / (weight[2 * slot] + weight[2 * slot + 1]);
      place(2 * slot, left, share);
      place(2 * slot + 1, left + share, space - share);
    })(1, 12, width - 24);
    return points;
  }

  function focusAt(index) {
    if (run.judgesAnswer(index)) return wrong.slice(0, 8).map((vertex) => slotOf[vertex]);
    const query = run.query(index, 2);
    return query ? heapPath(...query.map((vertex) => slotOf[vertex])) : [];
  }

  function aboutAnswer(points) {
    if (wrong.length === 0) return { caption: "Every parent in the answer matches the secret." };
    const [v, given] = [wrong[0], run.answer[wrong[0] - 1]];
    const first = `the answer gives ${v} ${given >= 0 ? `the parent ${given}` : "no parent"}`;
    return {
      lines: mistakeShapes(edgesTo(parents, wrong), edgesTo(run.answer, wrong), points),
      marked: wrong.slice(0, 24).map((vertex) => ({ vertex, kind: "wrong" })),
      caption: `${counted(wrong.length, "wrong parent")}: ${first}, and the secret ${parents[v - 1]}.`,
      legend: MISTAKE_LEGEND,
    };
  }

  function aboutQuery([x, y], points) {
    const path = heapPath(slotOf[x], slotOf[y]).map((slot) => heap[slot]);
    const top = path.reduce((a, b) => (slotOf[a] < slotOf[b] ? a : b));
    const mark = (vertex, kind) => ({ vertex, kind, side: points[vertex].x < points[top].x ? -1 : 1 });
    const ends = [...new Set([x, y])].map((vertex) => mark(vertex, "asked"));
    return {
      lines: [
        edgeShapes(
          path.slice(1).map((vertex, at) => [path[at], vertex]),
          points,
          "asked",
        ),
      ],
      marked: [...ends, ...path.slice(1, -1).map((vertex) => mark(vertex, "passed"))],
      caption: `${counted(path.length - 1, "edge")} from ${x} to ${y}${path.length > 2 ? `: ${path.join(" – ")}` : "."}`,
      legend: { asked: "the path asked about" },
    };
  }

  function about(index, points) {
    if (run.judgesAnswer(index)) return aboutAnswer(points);
    const query = run.query(index, 2);
    if (query) return aboutQuery(query, points);
    const tree = `A tree of ${counted(n, "vertex", "vertices")}, with root ${heap[1]}.`;
    return { caption: run.kind(index) === "query" ? ILLEGAL : tree };
  }

  function draw(index, width, height) {
    const points = layout(focusAt(index), width, height);
    const { lines = [], marked = [], caption, legend = {} } = about(index, points);
    const small = marked.filter(({ vertex }) => points[vertex].radius < 10);
    const shapes = [
      edgeShapes(edgesTo(parents, vertices), points, n > 127 ? "fine" : ""),
      ...lines,
      ...vertices.map((v) => vertexShape(v, points[v], points[v].radius, points[v].radius < 10 ? "dot" : "")),
      ...marked.map(({ vertex, kind }) =>
        vertexShape(vertex, points[vertex], Math.max(4.5, points[vertex].radius), kind),
      ),
      ...tagShapes(
        small.map((mark) => ({ ...mark, point: points[mark.vertex] })),
        width,
      ),
    ];
    return { shapes, caption, legend };
  }

  return { draw };
};
