// Runs before the page is painted, so that a chosen theme never flashes the other one.
(() => {
  // Only marked formulas are typeset, never a name that looks like one.
  window.MathJax = { options: { enableMenu: false, ignoreHtmlClass: "page", processHtmlClass: "math" } };

  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");

  addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector(".theme-button");
    button.hidden = false;
    button.addEventListener("click", () => {
      const isDark = root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches;
      root.dataset.theme = isDark ? "light" : "dark";
      localStorage.setItem("hoopbook-theme", root.dataset.theme);
    });

    const solutions = [...document.querySelectorAll("details.solution")];
    if (solutions.length) {
      const all = Object.assign(document.createElement("button"), { className: "all-solutions" });
      const areOpen = () => solutions.every((solution) => solution.open);
      const describe = () => (all.textContent = `${areOpen() ? "Close" : "Open"} all solutions`);
      all.addEventListener("click", () => {
        const open = !areOpen();
        for (const solution of solutions) solution.open = open;
      });
      for (const solution of solutions) solution.addEventListener("toggle", describe);
      describe();
      document.querySelector(".exercise")?.before(all);
    }

    // WebKit would break a line between a formula and its punctuation.
    for (const formula of document.querySelectorAll("span.math")) {
      const after = formula.nextSibling;
      const [marks] = after?.data?.match(/^[,.;:?!)]+/) ?? [];
      if (!marks) continue;
      const pair = Object.assign(document.createElement("span"), { className: "unbroken" });
      after.deleteData(0, marks.length);
      formula.replaceWith(pair);
      pair.append(formula, marks);
    }

    for (const table of document.querySelectorAll("table.docutils")) {
      const box = Object.assign(document.createElement("div"), { className: "scroll" });
      table.replaceWith(box);
      box.append(table);
    }
    // Whatever scrolls sideways must be reachable by keyboard.
    const reachable = new ResizeObserver((changes) => {
      for (const { target } of changes) {
        if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      }
    });
    for (const box of document.querySelectorAll(".scroll, pre, div.math")) reachable.observe(box);
    document.querySelector(".menu a.current")?.setAttribute("aria-current", "page");
  });

  const chosen = localStorage.getItem("hoopbook-theme");
  if (chosen) root.dataset.theme = chosen;
})();
