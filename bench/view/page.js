// Makes the page's tables sortable, keeps their names in sight, and gives long ones a filter.
/* global unpack */
"use strict";
{
  const MOST_SHOWN = 500;  // rows at a time; a browser is slow to lay out many more
  const collator = new Intl.Collator("en", {numeric: true});
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A number, a text, or null for an empty cell.
  function valueOf(cell) {
    if ("value" in cell.dataset) return Number(cell.dataset.value);
    if (!cell.classList.contains("n")) return cell.textContent || null;
    const whole = parseFloat(cell.firstChild?.textContent);
    return isNaN(whole) ? null : whole;
  }

  // Empty cells come last in either direction.
  function compare(a, b, direction) {
    if (a === null || b === null) return (a === null) - (b === null);
    const numbers = typeof a === "number" && typeof b === "number";
    return direction * (numbers ? a - b : collator.compare(a, b));
  }

  function sortBy(heading, rows) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const values = new Map(rows.map(row => [row, valueOf(row.cells[heading.cellIndex])]));
    rows.sort((a, b) => compare(values.get(a), values.get(b), direction));
  }

  // Where the clipboard is refused, the command is left selected for the reader to copy.
  function addCopyButton(cell) {
    const code = cell.querySelector("code");
    const button = make("button", {type: "button", textContent: "Copy"});
    button.addEventListener("click", () => {
      getSelection().selectAllChildren(code);
      navigator.clipboard?.writeText(code.textContent).then(() => {
        button.textContent = "Copied";
      }, () => {});
    });
    if (code.textContent) cell.prepend(button);
  }

  // A second column of names sticks beside the first.
  function placeNames(table) {
    const first = table.querySelector("th.name");
    if (first) {
      new ResizeObserver(() => table.style.setProperty("--first-name", `${first.offsetWidth}px`))
        .observe(first);
    }
  }

  // A narrow column then breaks a key such as drift_peak between its words.
  function allowBreaks(cell) {
    const text = cell.lastChild;
    if (text?.nodeType !== Node.TEXT_NODE) return;
    text.replaceWith(...text.data.split(/(?<=_)/).flatMap(part => [make("wbr"), part]).slice(1));
  }

  async function laterRows(body) {
    const text = await (await unpack(body.dataset.more)).text();
    const parsed = new DOMParser().parseFromString(`<table>${text}</table>`, "text/html");
    return parsed.querySelectorAll("tr");
  }

  function matches(row, words) {
    const text = Array.from(row.cells, cell => cell.textContent).join(" ").toLowerCase();
    return words.every(word => text.includes(word));
  }

  async function enliven(table) {
    const body = table.tBodies[0];
    const rows = [...body.rows, ...body.dataset.more ? await laterRows(body) : []];
    const filter = make("input", {type: "search", placeholder: "Filter rows by words"});
    const count = make("span");
    function show() {
      const words = filter.value.toLowerCase().split(" ").filter(word => word);
      const chosen = words.length ? rows.filter(row => matches(row, words)) : rows;
      body.replaceChildren(...chosen.slice(0, MOST_SHOWN));
      count.textContent = ` ${chosen.length} of ${rows.length} rows` +
        (chosen.length > MOST_SHOWN ? `; the first ${MOST_SHOWN} are shown` : "");
    }
    rows.forEach(row => row.querySelectorAll(".command").forEach(addCopyButton));
    table.querySelectorAll("th, #terms .name").forEach(allowBreaks);
    for (const heading of table.querySelectorAll("th")) {
      const button = make("button", {type: "button"});
      button.append(...heading.childNodes);
      heading.append(button);
      heading.addEventListener("click", () => {
        sortBy(heading, rows);
        show();
      });
    }
    if (body.dataset.more) {
      filter.setAttribute("aria-label", filter.placeholder);
      filter.addEventListener("input", show);
      table.parentNode.before(make("p", {className: "filter"}));
      table.parentNode.previousSibling.append(filter, count);
      show();
      delete body.dataset.more;
    }
    placeNames(table);
  }

  document.querySelectorAll("table.sortable").forEach(enliven);
}
