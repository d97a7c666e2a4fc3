// A place in a conversation as the end of an address: "25000", "new:25000", or "old:row7" where no query is.

function placeName(rows, row, side) {
  const [run, index] = [rows.runs[side], rows.exchangeAt(row, side)];
  const place = run.kind(index) === "query" ? run.queriesSoFar[index] : `row${row + 1}`;
  return rows.runs.length > 1 ? `${SIDES[side]}:${place}` : String(place);
}

/** The `{row, side}` that `name` means, with a `complaint` if that is only the nearest; null if it is no place. */
function placeNamed(rows, name, usualSide) {
  // People group digits in many ways.
  const parts = /^(?:(old|new):)?(row)?(\d+)$/i.exec(name.replace(/[,_'\s]|\.(?=\d{3})/g, ""));
  if (!parts) return null;
  const [, sideName, isRow, digits] = parts;
  const isPair = rows.runs.length > 1;
  const side = sideName && isPair ? SIDES.indexOf(sideName.toLowerCase()) : usualSide;
  const [run, number] = [rows.runs[side], Number(digits)];
  if (isRow) {
    const row = clamp(number, 1, rows.length) - 1;
    return { row, side, complaint: row === number - 1 ? "" : `There is no row ${digits}.` };
  }
  const row = rows.rowOfQuery(side, number);
  if (row !== NOTHING) return { row, side, complaint: "" };
  const nearest = number > run.queriesBefore ? run.kinds.lastIndexOf("q") : run.kinds.indexOf("q");
  const owner = isPair ? `the ${SIDES[side]} run` : "the run";
  const complaint =
    number >= 1 && number <= run.queries
      ? `Query ${digits} is outside the part that this page holds.`
      : `There is no query ${digits}: ${owner} has ${counted(run.queries, "query", "queries")}.`;
  return { row: Math.max(0, rows.rowOf(side, nearest)), side, complaint };
}

/** A case's name as it stands in an address. */
const caseAddress = (name) => encodeURIComponent(name).replaceAll("%2F", "/");

/** What follows the address's `#`. */
function fragment() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

/** Browsers refuse an address that changes as fast as a held key repeats. */
const ADDRESS_DELAY = 100;
let addressTimer = 0;

function showInAddress(text) {
  clearTimeout(addressTimer);
  const before = location.hash;
  addressTimer = setTimeout(() => {
    // The reader may have gone elsewhere in the meantime.
    if (location.hash === before) history.replaceState(null, "", `#${text}`);
  }, ADDRESS_DELAY);
}
