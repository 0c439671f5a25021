// Shows each plot from the files that its figure carries.
/* global unpack */
(() => {
  "use strict";

  async function show(figure, number) {
    const link = figure.querySelector("a[download$='.svg']");
    if (!link) return;
    const text = await (await unpack(link.dataset.packed)).text();
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    for (const script of svg.querySelectorAll("script")) script.remove();
    for (const named of svg.querySelectorAll("[id]")) named.id = `plot${number}-${named.id}`;
    for (const use of svg.querySelectorAll("use"))
      use.href.baseVal = `#plot${number}-${use.href.baseVal.slice(1)}`;
    figure.querySelector(".plot-picture").replaceChildren(svg);
  }

  addEventListener("DOMContentLoaded", () => document.querySelectorAll("figure.plot").forEach(show));
})();
