// Spreads any tree evenly over a box: a first sketch with few crossings, then springs settle it.
// Nothing is random, so a tree always looks the same.

/** The tree hung from `root`: vertices in depth-first order, with small subtrees first. */
function hang(neighbours, root) {
  const [parent, depth, size] = [0, 0, 1].map((start) => neighbours.map(() => start));
  const reached = [root];
  for (const u of reached) {
    for (const v of neighbours[u].filter((v) => v !== parent[u])) {
      [parent[v], depth[v]] = [u, depth[u] + 1];
      reached.push(v);
    }
  }
  for (const v of reached.toReversed()) size[parent[v]] += size[v];
  const order = [];
  for (const stack = [root]; stack.length > 0;) {
    const u = stack.pop();
    order.push(u);
    stack.push(...neighbours[u].filter((v) => v !== parent[u]).sort((a, b) => size[b] - size[a]));
  }
  return { order, parent, depth, size, farthest: reached.at(-1) };
}

/** Rings around the root, in which each subtree has a wedge as wide as it is large. */
function ringSketch({ order, depth, size }) {
  const rank = [];
  order
    .toSorted((a, b) => depth[a] - depth[b] || ((a * 0.618) % 1) - ((b * 0.618) % 1))
    .forEach((v, at) => (rank[v] = at));
  return order.map((v, at) => {
    const angle = (2 * Math.PI * (at + size[v] / 2)) / order.length;
    const reach = Math.sqrt(rank[v] / order.length) / 2;
    return [0.5 + reach * Math.cos(angle), 0.5 + reach * Math.sin(angle)];
  });
}

/** Rows that run to and fro, for a tree too long and thin for rings. */
function snakeSketch({ order, depth, farthest }, aspect) {
  const lines = Math.max(1, Math.round(Math.sqrt(depth[farthest] / aspect / 2)));
  return order.map((_, at) => {
    const along = ((at + 0.5) / order.length) * lines;
    const line = Math.floor(along);
    return [line % 2 === 0 ? along - line : 1 - along + line, (line + 0.5) / lines];
  });
}

/** Edges pull, and vertices nearer than `2 * gap` push. A grid finds those in linear time. */
function settle(xs, ys, edges, gap, width, height) {
  const [count, reach, rounds] = [xs.length, 2 * gap, 120];
  const across = Math.floor(width / reach) + 3;
  const cellOf = (at) => (Math.floor(ys[at] / reach) + 1) * across + Math.floor(xs[at] / reach) + 1;
  const around = [-across, 0, across].flatMap((line) => [line - 1, line, line + 1]);
  const head = new Int32Array(across * (Math.floor(height / reach) + 3));
  const next = new Int32Array(count);
  const [dx, dy] = [new Float64Array(count), new Float64Array(count)];
  const push = (a, b, x, y) => ((dx[a] += x), (dy[a] += y), (dx[b] -= x), (dy[b] -= y));
  for (let round = 0; round < rounds; round++) {
    head.fill(-1);
    dx.fill(0);
    dy.fill(0);
    for (let a = 0; a < count; a++) {
      const cell = cellOf(a);
      for (const offset of around) {
        for (let b = head[cell + offset]; b >= 0; b = next[b]) {
          const x = xs[a] - xs[b] || 0.1;
          const y = ys[a] - ys[b] || 0.1;
          const force = Math.max(0, (gap * gap) / (x * x + y * y) - 0.25) * 0.3;
          push(a, b, x * force, y * force);
        }
      }
      next[a] = head[cell];
      head[cell] = a;
    }
    for (const [a, b, strength] of edges) push(a, b, (xs[b] - xs[a]) * strength, (ys[b] - ys[a]) * strength);
    const stride = gap * 0.5 * (1 - round / rounds);
    for (let a = 0; a < count; a++) {
      const scale = Math.min(1, stride / (Math.sqrt(dx[a] * dx[a] + dy[a] * dy[a]) || 1));
      xs[a] = clamp(xs[a] + dx[a] * scale, 0, width);
      ys[a] = clamp(ys[a] + dy[a] * scale, 0, height);
    }
  }
}

/** Each vertex's point, and the usual gap between two. `neighbours[0]` is unused. */
function layOutTree(neighbours, fullWidth, fullHeight) {
  const n = neighbours.length - 1;
  const margin = n > 300 ? 10 : 24;
  const [width, height] = [fullWidth - 2 * margin, fullHeight - 2 * margin];
  const fromEnd = hang(neighbours, hang(neighbours, 1).farthest);
  const length = fromEnd.depth[fromEnd.farthest];
  let centre = fromEnd.farthest;
  while (fromEnd.depth[centre] > length / 2) centre = fromEnd.parent[centre];
  const isThin = length > 6 * Math.sqrt(n) || length === n - 1;
  const tree = isThin ? fromEnd : hang(neighbours, centre);
  const sketch = isThin ? snakeSketch(tree, width / height) : ringSketch(tree);
  const [xs, ys] = [width, height].map((side, axis) =>
    Float64Array.from(sketch, (point) => point[axis] * side),
  );
  const place = [];
  tree.order.forEach((v, at) => (place[v] = at));
  // A hub pulls each of its many neighbours only weakly, or they would pile up around it.
  const strength = (u, v) => 0.8 / Math.max(2, neighbours[u].length, neighbours[v].length);
  const edges = tree.order
    .slice(1)
    .map((v) => [place[v], place[tree.parent[v]], strength(v, tree.parent[v])]);
  const gap = Math.min(120, 0.8 * Math.sqrt((width * height) / n));
  settle(xs, ys, edges, gap, width, height);
  const [left, top] = [
    [xs, fullWidth],
    [ys, fullHeight],
  ].map(([at, side]) => (side - Math.max(...at) - Math.min(...at)) / 2);
  return { gap, points: place.map((at) => ({ x: left + xs[at], y: top + ys[at] })) };
}
