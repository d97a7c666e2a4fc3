// A list that holds elements only for the rows in sight, and a map of the whole beside it.

const ROW_HEIGHT = 26;
/** Browsers cap an element's height, so past this a pixel of scrolling stands for more. */
const TALLEST = 8_000_000;

class VirtualList {
  constructor(scroller, length, drawRow) {
    Object.assign(this, { scroller, length, drawRow, top: 0, placedAt: 0 });
    this.sheet = html("div", { class: "sheet" });
    const track = html("div", { class: "track" }, this.sheet);
    this.trackHeight = Math.min(TALLEST, length * ROW_HEIGHT);
    track.style.height = `${this.trackHeight}px`;
    scroller.append(track);
    scroller.addEventListener("scroll", () => {
      if (scroller.scrollTop === this.placedAt) return;
      this.placedAt = scroller.scrollTop;
      this.top = this.placedAt * this.stretch();
      this.draw();
    });
  }

  stretch() {
    const height = this.scroller.clientHeight;
    return this.trackHeight < TALLEST ? 1 : (this.length * ROW_HEIGHT - height) / (TALLEST - height);
  }

  rowsInSight() {
    return Math.max(1, Math.floor(this.scroller.clientHeight / ROW_HEIGHT));
  }

  /** A step scrolls as little as it can; a jump lands with the rows before it in sight. */
  reveal(row) {
    const [y, height] = [row * ROW_HEIGHT, this.scroller.clientHeight];
    const near = clamp(this.top, y + 2 * ROW_HEIGHT - height, y - ROW_HEIGHT);
    const isStep = Math.abs(near - this.top) <= 2 * ROW_HEIGHT;
    const top = isStep ? near : y - Math.floor(this.rowsInSight() / 3) * ROW_HEIGHT;
    this.top = clamp(top, 0, Math.max(0, this.length * ROW_HEIGHT - height));
    this.scroller.scrollTop = this.top / this.stretch();
    this.placedAt = this.scroller.scrollTop;
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.top / ROW_HEIGHT) - 8);
    const last = Math.min(this.length - 1, first + this.rowsInSight() + 17);
    this.sheet.style.top = `${this.placedAt - this.top + first * ROW_HEIGHT}px`;
    this.sheet.replaceChildren(...range(first, last).map(this.drawRow));
  }
}

/** The height of the map's viewBox. */
const MAP_STEPS = 400;

/** A layer of the map: a tick for each of `marked`, among `length` rows. */
function mapLayer(kind, marked, length) {
  const steps = new Set(marked.map((row) => Math.floor((row / length) * MAP_STEPS)));
  const height = Math.max(3, Math.ceil(MAP_STEPS / length));
  const ticks = [...steps].map((step) => `M0 ${Math.min(step, MAP_STEPS - height)}h10v${height}h-10z`);
  return svg("path", { class: kind, d: ticks.join("") });
}
