// The vertex table. Only one page of rows is in the document, so a large graph sorts at once.
// A row is: vertex, degree, orbit size, look-alike, distance, the noise it is found up to, risk,
// and then (rate, low, high) for each level.
const PAGE = 15;
const FOUND_UP_TO = 5;
const RISK = 6;
const rows = JSON.parse(document.getElementById("rows").textContent);
const body = document.querySelector("#vertices tbody");
const headers = [...document.querySelectorAll("#vertices th")];
const [find, range, previous, next] = ["find", "range", "previous", "next"].map((id) =>
  document.getElementById(id),
);
const byName = new Intl.Collator("en", { numeric: true }).compare;
const percent = (share) => Math.round(100 * share);
const noise = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 }).format;
let start = 0;

function fill(cell, row, column) {
  const value = row[column];
  // As textContent, a label is never read as markup.
  cell.textContent = column < RISK ? value : `${percent(value)}%`;
  if (typeof value === "string") {
    cell.className = "text label";
    cell.title = value;
  }
  if (column === FOUND_UP_TO) {
    cell.textContent = value ? noise(value) : "–";
    cell.style.fontWeight = "bold";
  }
  if (column > RISK) {
    cell.style.background = `rgba(240, 90, 40, ${0.3 * value})`;
    const interval = cell.appendChild(document.createElement("small"));
    interval.textContent = `${percent(row[column + 1])}–${percent(row[column + 2])}`;
  }
}

function show(first) {
  start = first;
  const wanted = find.value.toLowerCase();
  const matches = rows.filter((row) => row[0].toLowerCase().includes(wanted));
  const end = Math.min(start + PAGE, matches.length);
  body.replaceChildren();
  for (const row of matches.slice(start, end)) {
    const line = body.insertRow();
    for (const header of headers) fill(line.insertCell(), row, +header.firstChild.dataset.column);
  }
  const [from, to, all] = [start + 1, end, matches.length].map((n) => n.toLocaleString("en"));
  range.textContent = end ? `${from}–${to} of ${all}` : "No such vertex";
  previous.disabled = start === 0;
  next.disabled = end === matches.length;
}

function sortBy(header) {
  const column = +header.firstChild.dataset.column;
  const isText = typeof rows[0][column] === "string";
  const before = header.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : isText;
  const compare = isText ? byName : (a, b) => a - b;
  rows.sort((a, b) => (ascending ? 1 : -1) * compare(a[column], b[column]));
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  show(0);
}

for (const header of headers) header.firstChild.onclick = () => sortBy(header);
find.oninput = () => show(0);
previous.onclick = () => show(start - PAGE);
next.onclick = () => show(start + PAGE);
show(0);
