// What is wrong with the page's charts and formulas as they stand on this screen.
() => {
  const faults = [];
  for (const panel of document.querySelectorAll(".chart .panel")) {
    const svg = panel.querySelector(".drawing svg");
    const name = panel.closest("figure").querySelector("figcaption").textContent;
    const marks = [...svg.querySelectorAll(".role-mark > *")];
    if (!marks.some((mark) => mark.getBBox().width > 0)) faults.push(`empty: ${name}`);
    if (!svg.getAttribute("aria-label")) faults.push(`no text alternative: ${name}`);
    if (!panel.querySelector("img").naturalWidth) faults.push(`no picture: ${name}`);
    if (svg.getAttribute("width") > panel.clientWidth + 1) faults.push(`too wide: ${name}`);
    const frame = svg.getBoundingClientRect();
    for (const text of svg.querySelectorAll("text:not([opacity='0'])")) {
      const { left, right, top, width } = text.getBoundingClientRect();
      if (width && (left < frame.left - 2 || right > frame.right + 2 || top < frame.top - 4))
        faults.push(`"${text.textContent}" is cut off: ${name}`);
    }
  }
  for (const formula of document.querySelectorAll(".math")) {
    const broken = formula.querySelector("mjx-merror, [mathcolor=red]");
    if (broken || !formula.querySelector("mjx-container"))
      faults.push(`formula: ${formula.textContent}`);
  }
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  return faults;
}
