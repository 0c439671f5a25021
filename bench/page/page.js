// Makes the page's tables sortable. A heading becomes a button, so that the keyboard works too.
(() => {
  "use strict";
  const collator = new Intl.Collator("en", {numeric: true});

  // A number, a text, or null for an empty cell.
  function valueOf(cell) {
    if ("value" in cell.dataset) return Number(cell.dataset.value);
    return cell.classList.contains("n") ? null : cell.textContent || null;
  }

  // Empty cells come last in either direction.
  function compare(a, b, direction) {
    if (a === null || b === null) return (a === null) - (b === null);
    const numbers = typeof a === "number" && typeof b === "number";
    return direction * (numbers ? a - b : collator.compare(a, b));
  }

  function sortBy(heading) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const column = heading.cellIndex;
    const rows = Array.from(body.rows, row => ({row, value: valueOf(row.cells[column])}));
    rows.sort((a, b) => compare(a.value, b.value, direction));
    body.append(...rows.map(item => item.row));
  }

  for (const heading of document.querySelectorAll("table.sortable th")) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(heading));
  }
})();
