// The rows that one conversation or two make in the list.

const SIDES = ["old", "new"];
/** In place of an exchange, where a run has none in a row. */
const NOTHING = -1;

class Rows {
  /** Each of `stretches` says how many exchanges each run has in it, and whether they agree. */
  constructor(runs, stretches) {
    this.runs = runs;
    this.length = 0;
    /** By side, then by row. */
    this.exchanges = runs.map(() => []);
    this.changed = [];
    /** The first row of each change. */
    this.changes = [];
    /** By row: for each side, the test that begins under it, if any. */
    this.headings = new Map();
    this.testsByStart = runs.map((run) => {
      const tests = run.hasSeveralTests() ? run.tests : [];
      return new Map(tests.map((test) => [test.start, test]));
    });
    const next = runs.map(() => 0);
    const hasTests = runs.some((run) => run.hasSeveralTests());
    let wasSame = true;
    for (const { same, lengths } of stretches) {
      for (let step = 0, rows = Math.max(...lengths); step < rows; step++) {
        const exchanges = lengths.map((length, side) => (step < length ? next[side]++ : NOTHING));
        if (hasTests) this.addHeading(exchanges);
        if (wasSame && !same) this.changes.push(this.length);
        this.changed[this.length] = !same;
        this.add(exchanges);
        wasSame = same;
      }
    }
  }

  addHeading(exchanges) {
    const tests = exchanges.map((exchange, side) => this.testsByStart[side].get(exchange));
    if (!tests.some(Boolean)) return;
    this.headings.set(this.length, tests);
    this.changed[this.length] = false;
    this.add(exchanges.map(() => NOTHING));
  }

  add(exchanges) {
    exchanges.forEach((exchange, side) => this.exchanges[side].push(exchange));
    this.length++;
  }

  exchangeAt(row, side) {
    return this.exchanges[side][row] ?? NOTHING;
  }

  rowOf(side, exchange) {
    return exchange === null || exchange < 0 ? NOTHING : this.exchanges[side].indexOf(exchange);
  }

  rowOfQuery(side, number) {
    const run = this.runs[side];
    return number > run.queriesBefore ? this.rowOf(side, run.queriesSoFar.indexOf(number)) : NOTHING;
  }

  /** The first row from `row` on, going by `step`, in which this side speaks; at the end, the last such. */
  spokenFrom(row, side, step) {
    const start = clamp(row, 0, this.length - 1);
    for (const direction of [step, -step]) {
      for (let at = start; at >= 0 && at < this.length; at += direction) {
        if (this.exchanges[side][at] !== NOTHING) return at;
      }
    }
    return start;
  }

  /** The rows in which this side's tests begin. */
  testStarts(side) {
    return [...this.headings].filter(([, tests]) => tests[side]).map(([row]) => row + 1);
  }
}
