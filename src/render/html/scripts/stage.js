// The panel beside the list: the current exchange in words, and its picture.

/**
 * By problem name: a function from a run to its picture. A picture has `draw(index, width, height)`,
 * which gives `{shapes, caption, legend}`, and may have `controls` and `keys`. A run that can't be
 * drawn gives the reason instead, as a string.
 */
const PICTURES = {};

const NO_TREE = "There is no tree to draw: the file has no secret, and no answer that makes one.";
const ILLEGAL = "This query breaks the rules, so nothing is marked.";

function pictureOf(run) {
  run.drawing ??= PICTURES[run.picture]?.(run) ?? "";
  return run.drawing;
}

function drawPicture(run, index) {
  const picture = index < 0 ? "" : pictureOf(run);
  const canvas = byId("picture");
  byId("figure").hidden = !picture.draw;
  byId("no-picture").textContent = picture.draw ? "" : picture;
  if (!picture.draw) return;
  const controls = picture.controls ? [picture.controls] : [];
  if (byId("controls").firstChild !== controls[0]) byId("controls").replaceChildren(...controls);
  const { width, height } = canvas.getBoundingClientRect();
  const { shapes, caption, legend } = picture.draw(index, Math.max(width, 240), Math.max(height, 200));
  canvas.replaceChildren(...shapes);
  byId("caption").textContent = caption;
  const keys = Object.entries(legend).map(([kind, text]) => html("span", { class: `key ${kind}` }, text));
  const source = run.answer ? "No secret is stored: drawn from the answer" : "No secret is stored";
  byId("legend").replaceChildren(...keys, run.secret ? "" : html("span", { class: "source" }, source));
}

/** One side's message, cut short until the reader asks for all of it. */
function messageBlock(speaker, text, isBrief, spot) {
  if (!text) return [];
  const room = isBrief ? (text.includes("\n") ? 80 : 110) : 4000;
  const body = html("pre", { class: speaker }, ...(isBrief ? flatExcerpt : excerpt)(text, room, spot));
  if (text.length > room) {
    const more = html("button", { class: "more" }, `show all ${grouped(text.length)} characters`);
    more.addEventListener("click", () => body.replaceChildren(text));
    body.append(" ", more);
  }
  return [html("dt", {}, speaker), html("dd", {}, body)];
}

function drawStage(run, index, spotIn) {
  byId("title").textContent = index < 0 ? "Nothing is said here" : run.title(index);
  byId("fault").textContent = index === run.fault ? run.message : "";
  const hasPicture = Boolean(pictureOf(run).draw);
  const speakers = index < 0 ? [] : ["solver", "jury"];
  const blocks = speakers.flatMap((who) => messageBlock(who, run[who][index], hasPicture, spotIn(who)));
  byId("exchange").replaceChildren(...blocks);
  drawPicture(run, index);
}
