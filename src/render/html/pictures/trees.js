// What the two tree pictures share: vertices, labels, and an answer drawn against the secret.

/** A vertex with its number inside, or with the number on hover if it is too small for that. */
function vertexShape(vertex, point, radius, kind) {
  const circle = svg("circle", { cx: point.x.toFixed(1), cy: point.y.toFixed(1), r: radius });
  const name = radius >= 10 ? svgText(point.x, point.y, vertex) : svg("title", {}, `vertex ${vertex}`);
  return svg("g", { class: `vertex ${kind}` }, circle, name);
}

const edgeShapes = (edges, points, kind) =>
  svg("path", { class: `edges ${kind}`, d: edges.map(([u, v]) => segment(points[u], points[v])).join("") });

/** Number tags beside small vertices. One that would cover another moves, or is left out. */
function tagShapes(tags, width) {
  const placed = [];
  return tags.flatMap(({ vertex, point, kind, side = 1 }) => {
    const wide = 10 + 7 * String(vertex).length;
    const places = [
      [side, 0],
      [-side, 0],
      [side, 19],
      [-side, 19],
      [side, -19],
      [-side, -19],
    ];
    const spot = places
      .map(([way, drop]) => ({ x: point.x + way * (wide / 2 + 9), y: point.y + drop, wide }))
      .filter(({ x, y }) => x > wide / 2 && x < width - wide / 2 && y > 8)
      .find(({ x, y }) =>
        placed.every((it) => Math.abs(it.x - x) > (it.wide + wide) / 2 || Math.abs(it.y - y) > 18),
      );
    if (!spot) return [];
    placed.push(spot);
    const box = svg("rect", { x: spot.x - wide / 2, y: spot.y - 9, width: wide, height: 18, rx: 5 });
    return [svg("g", { class: `tag ${kind}` }, box, svgText(spot.x, spot.y, vertex))];
  });
}

/** The answer's false edges bow outwards, so that they never hide an edge of the secret. */
function mistakeShapes(missed, invented, points) {
  const bow = ([u, v]) => {
    const [a, b] = [points[u], points[v]];
    const lean = Math.min(0.25, 40 / (Math.hypot(a.x - b.x, a.y - b.y) || 1));
    return `M${a.x} ${a.y}Q${(a.x + b.x) / 2 + (b.y - a.y) * lean} ${(a.y + b.y) / 2 - (b.x - a.x) * lean} ${b.x} ${b.y}`;
  };
  const drawable = invented.filter(([u, v]) => points[u] && points[v]);
  const weight = missed.length > 40 ? "many" : "";
  const bows = svg("path", { class: `edges wrong ${weight}`, d: drawable.map(bow).join("") });
  return [edgeShapes(missed, points, `missed ${weight}`), bows];
}

const MISTAKE_LEGEND = { missed: "only in the secret", wrong: "only in the answer" };
