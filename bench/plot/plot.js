// Shows each plot from the files that its figure carries, and lets the reader question it.
/* global unpack */
"use strict";
{
  const SVG = "http://www.w3.org/2000/svg";
  const DRAWING = "g, defs, use, path, rect, circle, polygon, polyline, text, tspan";
  const OVERLAP = 7; // pixels of the picture, within which one mark hides another
  const NO_BOUND = 1e30;

  function create(name, text, className = "") {
    return Object.assign(document.createElement(name), {textContent: text, className});
  }

  function draw(svg, name, attributes) {
    const shape = svg.appendChild(document.createElementNS(SVG, name));
    for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
    return shape;
  }

  // Keeps only what draws, under ids that no other plot has.
  function parsePicture(text, prefix) {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    for (const part of [svg, ...svg.querySelectorAll("*")]) {
      if (part !== svg && !part.matches(DRAWING)) part.remove();
      for (const name of part.getAttributeNames())
        if (name.startsWith("on")) part.removeAttribute(name);
      if (part.id) part.id = prefix + part.id;
      if (part.matches("use")) part.setAttribute("href", `#${prefix}${part.href.baseVal.slice(1)}`);
      part.removeAttribute("xlink:href");
    }
    return svg;
  }

  function pixel(axis, value) {
    const share = axis.log
      ? Math.log(Math.max(value, axis.floor) / axis.low) / Math.log(axis.high / axis.low)
      : (value - axis.low) / (axis.high - axis.low);
    return axis.from + (axis.to - axis.from) * share;
  }

  // Gives each series its points from the data file, and returns the names of the columns.
  function readData(plot, text) {
    const blocks = text.split("\n\n\n").map(block => block.split("\n").filter(Boolean));
    const columns = (blocks[0][1] ?? "").slice("# ".length).split("\t").slice(0, -1);
    plot.series.forEach((series, index) => {
      series.points = (series.drawn ? blocks.shift().slice(2) : []).map(row => {
        const [, numbers, setting = ""] = row.match(/^([^#]*?)(?: # (.*))?$/s);
        const values = numbers.split(" ").map(Number);
        const [x, y] = plot.boxes ? [values[2], index + 1] : values;
        return {series, values, setting, x: pixel(plot.x, x), y: pixel(plot.y, y)};
      });
    });
    return columns;
  }

  // As plain_write_cell does, this keeps a spreadsheet from taking text for a formula.
  function cell(text) {
    return `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  }

  function offerCsv(plot, dataLink) {
    const points = plot.series.flatMap(series => series.points);
    const rows = points.map(point => [
      cell(point.series.label), ...point.values.map(v => Math.abs(v) < NO_BOUND ? v : ""),
      cell(point.setting)]);
    const lines = [["series", ...plot.columns, "setting"].map(cell), ...rows];
    const link = create("a", "CSV");
    link.download = dataLink.download.replace(/dat$/, "csv");
    link.href = URL.createObjectURL(new Blob(lines.map(line => `${line}\n`), {type: "text/csv"}));
    dataLink.after(" ", link);
  }

  function inWords(value) {
    if (Math.abs(value) >= NO_BOUND) return "no bound";
    const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(4));
    return rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
  }

  function valuesInWords(plot, values) {
    const parts = plot.columns.map((column, i) => {
      const [, name, unit = ""] = column.match(/^(.*?)(?: \(([^()]*)\))?$/s);
      const bounded = Math.abs(values[i]) < NO_BOUND;
      return {name, amount: `${inWords(values[i])} ${bounded ? unit : ""}`.trim()};
    });
    const lines = parts.map(part => `${part.name}: ${part.amount}`);
    if (plot.boxes || parts.length === 2) return lines;
    const interval = `interval: ${parts[2].amount} to ${parts[3].amount}`;
    return lines.slice(0, 2).concat(values[2] < values[3] ? interval : []);
  }

  // Tells of one of some points that overlap, under it or, near the window's end, above it.
  function tell(plot, points, turn = 0) {
    const {tip, ring, figure} = plot, point = points[turn];
    plot.told = {points, turn};
    if (!point) return tip.replaceChildren();
    tip.replaceChildren(create("b", point.series.label),
      ...valuesInWords(plot, point.values).map(line => create("span", line)));
    if (point.setting) tip.append(create("code", point.setting));
    if (points.length > 1)
      tip.append(create("small", `${turn + 1} of ${points.length} here; click or tap for more`));
    ring.setAttribute("transform", `translate(${point.x} ${point.y})`);
    ring.style.stroke = tip.style.borderLeftColor = point.series.color;
    const frame = figure.getBoundingClientRect(), at = ring.getBoundingClientRect();
    const left = Math.min(at.right - frame.left, frame.width - tip.offsetWidth);
    const top = at.bottom + tip.offsetHeight < innerHeight ? at.bottom : at.top - tip.offsetHeight;
    Object.assign(tip.style, {left: `${Math.max(left, 0)}px`, top: `${top - frame.top}px`});
  }

  // The point nearest to the pointer, then those that overlap it. A dense line gives only one.
  function pointsAt(plot, event) {
    const {x, y} = new DOMPoint(event.clientX, event.clientY)
      .matrixTransform(plot.svg.getScreenCTM().inverse());
    if (x < plot.x.from - OVERLAP || y < plot.y.to - OVERLAP || y > plot.y.from + OVERLAP)
      return [];
    const distance = point => Math.hypot(plot.boxes ? 0 : point.x - x, point.y - y);
    const nearest = points => points.reduce((a, b) => distance(b) < distance(a) ? b : a);
    const points = (plot.isolated ? [plot.isolated] : plot.series).filter(series => series.drawn)
      .flatMap(series => plot.columns.length === 2 ? nearest(series.points) : series.points);
    const first = points.length && nearest(points);
    const overlaps = point => Math.hypot(point.x - first.x, point.y - first.y) < OVERLAP;
    return points.filter(overlaps).sort((a, b) => distance(a) - distance(b));
  }

  function followPointer(plot) {
    const isTold = points => points.length > 0 && points[0] === plot.told.points[0];
    plot.svg.addEventListener("pointermove", event => {
      const points = pointsAt(plot, event);
      if (event.pointerType !== "touch" && !isTold(points)) tell(plot, points);
    });
    plot.svg.addEventListener("click", event => {
      const points = pointsAt(plot, event);
      const again = points.includes(plot.told.points[0]), {points: told, turn} = plot.told;
      tell(plot, again ? told : points, again ? (turn + 1) % told.length : 0);
    });
    plot.svg.addEventListener("pointerleave", event => {
      if (event.pointerType !== "touch") tell(plot, []);
    });
    plot.svg.parentNode.addEventListener("scroll", () => tell(plot, []));
    addEventListener("pointerdown", event => plot.svg.contains(event.target) || tell(plot, []));
  }

  // After one that draws nothing, gnuplot numbers a curve for each series in each layer in turn.
  function findParts(plot) {
    const curves = [...plot.svg.querySelectorAll("g[id*=gnuplot_plot_]")].slice(1);
    const names = [...plot.svg.querySelectorAll("g[font-weight=bold]")];
    const count = plot.series.length;
    plot.leaders = plot.svg.querySelectorAll("path[stroke='rgb(136, 136, 136)']");
    plot.series.forEach((series, index) => {
      series.parts = curves.filter((curve, number) => number % count === index);
      series.parts.at(-1).classList.add("plot-key");
      if (series.drawn) series.parts.push(...names.splice(0, 1));
    });
  }

  function toggle(plot, chosen) {
    plot.isolated = plot.isolated === chosen ? null : chosen;
    for (const leader of plot.leaders) leader.classList.toggle("faded", Boolean(plot.isolated));
    for (const series of plot.series) {
      const faded = Boolean(plot.isolated) && series !== plot.isolated;
      series.entry.setAttribute("aria-pressed", series === plot.isolated);
      for (const part of series.parts) part.classList.toggle("faded", faded);
    }
  }

  // Enter and the space bar isolate a curve, and the arrows step along its points.
  function addEntry(plot, series) {
    const [x, y, width, height] = series.key;
    series.entry = draw(plot.svg, "rect", {x, y, width, height, class: "plot-entry", tabindex: 0,
      role: "button", "aria-label": series.label, "aria-pressed": false});
    const step = by => {
      const now = series.points.indexOf(plot.told.points[plot.told.turn]);
      const next = Math.min(Math.max(now + by, 0), series.points.length - 1);
      tell(plot, series.points.slice(next, next + 1));
    };
    const isolate = () => toggle(plot, series), hide = () => tell(plot, []);
    const actions = {Enter: isolate, " ": isolate, Escape: hide,
      ArrowRight: () => step(1), ArrowLeft: () => step(-1)};
    series.entry.addEventListener("click", isolate);
    series.entry.addEventListener("blur", hide);
    series.entry.addEventListener("keydown", event => {
      if (!actions[event.key]) return;
      event.preventDefault();
      actions[event.key]();
    });
  }

  async function show(figure, number) {
    const links = ["dat", "svg"].map(kind => figure.querySelector(`a[download$=".${kind}"]`));
    const [layout, data, picture] = await Promise.all(
      [figure.dataset.layout, ...links.map(link => link?.dataset.packed)]
        .map(async address => address ? (await unpack(address)).text() : ""));
    const plot = {...JSON.parse(layout), figure, told: {points: []}};
    plot.columns = readData(plot, data);
    if (data) offerCsv(plot, links[0]);
    if (!picture) return;
    plot.svg = parsePicture(picture, `plot${number}-`);
    plot.ring = draw(plot.svg, "circle", {r: 9, class: "plot-ring"});
    plot.tip = figure.appendChild(create("div", "", "plot-tip"));
    plot.tip.setAttribute("role", "status");
    figure.querySelector(".plot-picture").replaceChildren(plot.svg);
    const hint = `Point or tap for values.${plot.boxes ? "" : " The key isolates a line."}`;
    const enlarge = create("label", " Enlarge", "plot-enlarge");
    enlarge.prepend(Object.assign(create("input", ""), {type: "checkbox"}));
    links[1].before(create("span", hint, "plot-hint"), " ", enlarge, " ");
    followPointer(plot);
    if (plot.boxes) return;
    findParts(plot);
    for (const series of plot.series) addEntry(plot, series);
  }

  addEventListener("DOMContentLoaded", () =>
    document.querySelectorAll("figure.plot").forEach(show));
}
