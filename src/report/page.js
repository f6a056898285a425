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

const lines = document.getElementById("rows").textContent.split("\n").slice(0, -1);
const rows = lines.map((line) => ({ cells: line.split("\t"), searched: line.toLowerCase(), key: 0 }));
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

// What a cell sorts by. Padding puts user9 before user10, at a fraction of the time that Intl.Collator takes.
function sortKey(text, column, numeric) {
  if (column === VERDICT) return gravestFirst.indexOf(text);
  if (numeric) return Number(text.replace(/\D/g, ""));
  return text.toLowerCase().normalize("NFD").replace(/\d+/g, (digits) => digits.padStart(12, "0"));
}

function sortBy(column) {
  const direction = headings[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const numeric = headings[column].classList.contains("number");
  for (const row of rows) row.key = sortKey(row.cells[column], column, numeric);
  rows.sort((a, b) => (a.key < b.key ? -direction : a.key > b.key ? direction : 0));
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
