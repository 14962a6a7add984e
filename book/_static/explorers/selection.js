// The selection lives in the address, so every view has a link and the back button works.
(() => {
  const { el, fill, slot } = explore;
  const article = document.querySelector("article");
  const defaults = Object.fromEntries(new URLSearchParams(slot("status").dataset.defaults));
  const watchers = [];
  let page, selection, latest;

  function query(values) {
    const written = Object.entries(values).filter(([, value]) => value !== null && value !== "");
    const isPlayer = (key) => /^(player|a|b|p\d)$/.test(key);
    return `?${new URLSearchParams(written.map(([key, value]) => [key, isPlayer(key) ? explore.league.ids[value] : value]))}`;
  }

  /** The address of a selection on another explorer, under the present model. */
  const address = (name, values) => `${name}.html${query({ ...values, model: selection.model })}`;

  /** Reads the link's parameters, and notes each one that this edition cannot honour. */
  function reader(problems) {
    const given = new URLSearchParams(location.search);
    function ask(key, kind, parse) {
      const asked = given.get(key) ? parse(given.get(key)) : null;
      if (given.get(key) && asked === null) problems.push(`This edition has no ${kind} “${given.get(key)}”.`);
      return asked;
    }
    const read = (key, kind, parse, otherwise = null) =>
      ask(key, kind, parse) ?? (key in defaults ? parse(defaults[key]) : otherwise);

    /** Different players, one for each key. `usual` fills the places that the link leaves open. */
    function players(keys, usual = keys.map((key) => explore.findPlayer(defaults[key]))) {
      const asked = keys.map((key) => ask(key, "player", explore.findPlayer));
      const kept = asked.map((player, at) => (asked.indexOf(player) === at ? player : null));
      if (kept.some((player, at) => player !== asked[at])) problems.push("The link names a player twice.");
      const placed = kept.map((player, at) => player ?? (kept.includes(usual[at]) ? null : usual[at]));
      const spare = usual.filter((player) => !placed.includes(player));
      return placed.map((player) => player ?? spare.shift());
    }
    return {
      players,
      player: (key) => read(key, "player", explore.findPlayer),
      choice: (key, choices, otherwise) =>
        read(key, key, (text) => (choices.includes(text) ? text : null), otherwise),
      count: (key, otherwise) =>
        read(key, `“${key}” of`, (text) => (/^\d{1,6}$/.test(text) ? Number(text) : null), otherwise),
    };
  }

  async function draw(problems = []) {
    const mine = (latest = selection);
    article.setAttribute("aria-busy", "true");
    for (const watcher of watchers) watcher(mine);
    try {
      const { title, after, ...contents } = await page.view(mine);
      if (mine !== latest) return;
      const status = problems.length > 0 && el("p.warning", problems.join(" "), " That part of the link was ignored.");
      article.dataset.model = mine.model;
      document.title = `${title} · ${page.title}`;
      fill({ ...contents, status });
      after?.();
    } catch (error) {
      if (!(error instanceof explore.LoadError)) throw error;
      if (mine !== latest) return;
      // The last selection's numbers must not stand under this one's names.
      for (const stale of article.querySelectorAll("[data-slot]:not([data-slot$='controls'])")) stale.replaceChildren();
      const reload = el("button", { onclick: () => location.reload() }, "Reload");
      fill({ status: el("p.warning", "The numbers did not load. You may be offline, or the book has just been updated. ", reload) });
    }
    article.setAttribute("aria-busy", "false");
  }

  /** Changes the selection. `history` is "push", "replace", or "none" in the middle of a drag. */
  function select(changes, history = "push") {
    selection = { ...selection, ...changes };
    if (history !== "none" && query(selection) !== location.search) {
      window.history[`${history}State`](null, "", query(selection));
    }
    return draw();
  }

  function followAddress() {
    const problems = [];
    const link = reader(problems);
    selection = { ...page.read(link), model: link.choice("model", ["tuned", "classic"]) };
    return draw(problems);
  }

  /** `read(link)` gives the selection, and `view(selection)` the title and each slot's content. */
  async function start({ controls, read, view }) {
    page = { read, view, title: document.title };
    fill(controls);
    addEventListener("popstate", followAddress);
    await followAddress();
    // The slots have grown since the browser scrolled to the link's section.
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    for (const name of ["answer", "status"]) slot(name).setAttribute("role", "status");
  }

  const watch = (watcher) => watchers.push(watcher);
  const shareLink = () => new URL(query(selection), location.href).href;

  Object.assign(explore, { start, select, watch, address, shareLink, selection: () => selection });
})();
