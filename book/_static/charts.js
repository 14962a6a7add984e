// Draws each chart at the width that it has, in place of its static picture.
(() => {
  const views = new WeakMap();

  async function drawChart(element, spec) {
    const sized = { ...spec, width: element.clientWidth };
    views.get(element)?.finalize();
    const drawn = await vegaEmbed(element, sized, { mode: "vega-lite", renderer: "svg", actions: false });
    views.set(element, drawn);
    const svg = element.querySelector("svg");
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", spec.description);
    for (const name of ["role", "aria-label", "aria-roledescription"]) element.removeAttribute(name);
    return drawn.view;
  }
  window.hoopbook = { ...window.hoopbook, drawChart };

  // One chart at a time, top first, so that the page stays responsive while they are drawn.
  let queue = Promise.resolve();
  for (const panel of document.querySelectorAll(".chart .panel")) {
    const spec = JSON.parse(panel.querySelector("script").textContent);
    const element = Object.assign(document.createElement("div"), { className: "drawing" });
    panel.append(element);
    let width = 0;
    const redraw = async () => {
      if (!element.clientWidth || element.clientWidth === width) return;
      width = element.clientWidth;
      await drawChart(element, spec);
      panel.classList.add("drawn");
      await new Promise((resume) => setTimeout(resume));
    };
    const enqueue = () => (queue = queue.then(redraw).catch(console.error));
    new ResizeObserver(enqueue).observe(panel);
    panel.closest("details")?.addEventListener("toggle", enqueue);
  }
})();
