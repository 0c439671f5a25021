// Opens the files that the page carries, and makes their links download them.
"use strict";

async function unpack(address) {
  const packed = await fetch(address);
  return new Response(packed.body.pipeThrough(new DecompressionStream("deflate")));
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("a.file").forEach(async link => {
    const bytes = await (await unpack(link.dataset.packed)).arrayBuffer();
    const file = new Blob([bytes], {type: "application/octet-stream"});
    link.setAttribute("href", URL.createObjectURL(file));
  });
});
