// The table of accounts: sorted and filtered in memory, and drawn one page at a time.
"use strict";

const PAGE = 50;
const VERDICT = 1;

const section = document.getElementById("accounts");
const [search, verdictMenu, position, body] = ["input", "select", "output", "tbody"].map((tag) =>
  section.querySelector(tag),
);
const [previous, next] = ["previous", "next"].map((id) => document.getElementById(id));
const headings = [...section.querySelectorAll("th")];
const gravestFirst = [...verdictMenu.options].map((option) => option.value);
const collator = new Intl.Collator(undefined, { numeric: true });

const lines = document.getElementById("rows").textContent.split("\n").slice(0, -1);
const rows = lines.map((line) => ({ cells: line.split("\t"), searched: line.toLowerCase(), rank: 0 }));
let matches = rows;
let first = 0;

function drawCell(text, column) {
  const cell = document.createElement("td");
  cell.className = headings[column].className;
  if (column === VERDICT) {
    const tag = cell.appendChild(document.createElement("span"));
    tag.className = `tag ${text.replace(" ", "-")}`;
    tag.textContent = text;
  } else {
    cell.textContent = text;
  }
  return cell;
}

function drawRow({ cells }) {
  const row = document.createElement("tr");
  row.append(...cells.map(drawCell));
  return row;
}

function showFrom(start) {
  first = start;
  const page = matches.slice(first, first + PAGE);
  const [from, to, all] = [first + 1, first + page.length, matches.length].map((n) => n.toLocaleString("en"));
  body.replaceChildren(...page.map(drawRow));
  position.textContent = page.length > 0 ? `${from}–${to} of ${all}` : "No account matches";
  previous.disabled = first === 0;
  next.disabled = first + PAGE >= matches.length;
}

function filter() {
  const words = search.value.trim().toLowerCase();
  const verdict = verdictMenu.value;
  matches = rows.filter((row) => (!verdict || row.cells[VERDICT] === verdict) && row.searched.includes(words));
  showFrom(0);
}

// From a cell's text to a number that sorts it. Each distinct text is collated once.
function ranker(column) {
  if (column === VERDICT) return (text) => gravestFirst.indexOf(text);
  if (headings[column].classList.contains("number")) return (text) => Number(text.replace(/\D/g, ""));
  const texts = [...new Set(rows.map((row) => row.cells[column]))].sort(collator.compare);
  const ranks = new Map(texts.map((text, rank) => [text, rank]));
  return (text) => ranks.get(text);
}

function sortBy(column) {
  const direction = headings[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const rankOf = ranker(column);
  for (const row of rows) row.rank = direction * rankOf(row.cells[column]);
  rows.sort((a, b) => a.rank - b.rank);
  filter();
}

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(column));
  heading.append(button);
});
search.addEventListener("input", filter);
verdictMenu.addEventListener("change", filter);
previous.addEventListener("click", () => showFrom(first - PAGE));
next.addEventListener("click", () => showFrom(first + PAGE));
sortBy(VERDICT);
