// One conversation, and the rows that one or two of them make in the list.

/** The letters that data.rs writes in `kinds`, one for each exchange. */
const KINDS = { o: "opening", q: "query", a: "answer", m: "message", p: "pass" };

/** The numbers of a message after its mark; NaN for any other token. */
function numbersIn(text, mark = "") {
  const tokens = text.trim().slice(mark.length).split(/\s+/).filter(Boolean);
  return tokens.map((token) => (/^(0|[1-9]\d*)$/.test(token) ? Number(token) : NaN));
}

class Run {
  constructor(data) {
    Object.assign(this, data);
    this.length = data.kinds.length;
    this.queriesSoFar = new Uint32Array(this.length);
    this.passes = new Uint32Array(this.length);
    for (let index = 0, queries = 0, pass = 1; index < this.length; index++) {
      if (this.kind(index) === "query") queries++;
      if (this.kind(index) === "pass") pass++;
      this.queriesSoFar[index] = queries;
      this.passes[index] = pass;
    }
    this.answerAt = data.kinds.indexOf("a");
    const answer = this.solver[this.answerAt] ?? "";
    this.answer = /^\s*!/.test(answer) ? numbersIn(answer, "!") : null;
  }

  kind(index) {
    return KINDS[this.kinds[index]];
  }

  /** What stands in the list's margin. */
  mark(index) {
    const marks = { opening: "start", answer: "answer", message: "", pass: "" };
    return marks[this.kind(index)] ?? String(this.queriesSoFar[index]);
  }

  title(index) {
    return {
      opening: "The opening",
      query: `Query ${grouped(this.queriesSoFar[index])} of ${grouped(this.queriesSoFar.at(-1))}`,
      answer: "The answer",
      message: "A message that is no query",
      pass: `Pass ${this.passes[index]} begins`,
    }[this.kind(index)];
  }

  /** The values of a query, if it has `count` of them and all are in 1..n. */
  query(index, count) {
    if (this.kind(index) !== "query" || !/^\s*\?\s/.test(this.solver[index])) return null;
    const values = numbersIn(this.solver[index], "?");
    return values.length === count && values.every((value) => value >= 1 && value <= this.n) ? values : null;
  }

  /** Whether this exchange is the answer, and there is a secret to hold it against. */
  judgesAnswer(index) {
    return index === this.answerAt && this.answer !== null && this.secret !== null;
  }
}

/** For each row, the exchange that each run has there, or -1. */
class Rows {
  constructor(runs, hunks) {
    this.runs = runs;
    this.length = hunks.reduce((sum, hunk) => sum + Math.max(...hunk.lengths), 0);
    this.exchanges = runs.map(() => new Int32Array(this.length).fill(-1));
    this.changed = new Uint8Array(this.length);
    this.changes = [];
    const next = runs.map(() => 0);
    let row = 0;
    for (const { same, lengths } of hunks) {
      const end = row + Math.max(...lengths);
      lengths.forEach((length, side) => {
        for (let step = 0; step < length; step++) this.exchanges[side][row + step] = next[side]++;
      });
      if (!same && !this.changed[row - 1]) this.changes.push(row);
      if (!same) this.changed.fill(1, row, end);
      row = end;
    }
  }

  rowOf(side, exchange) {
    return exchange === null || exchange < 0 ? -1 : this.exchanges[side].indexOf(exchange);
  }

  rowOfQuery(side, number) {
    return this.rowOf(side, this.runs[side].queriesSoFar.indexOf(number));
  }
}
