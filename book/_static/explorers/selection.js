// The selection lives in the address, so every view has a link and the back button works.
(() => {
  const { el, fill, slot, league, findPlayer } = explore;
  const article = document.querySelector("article");
  const defaults = Object.fromEntries(new URLSearchParams(slot("status").dataset.defaults));
  const watchers = [];
  let page, selection, season, latest, retry;

  function query(values) {
    const entries = Object.entries(values).flatMap(([key, value]) => [value].flat().map((each) => [key, each]));
    const isSet = ([key, value]) => (value ?? "") !== "" && (key !== "season" || league.seasons.length > 1);
    return `?${new URLSearchParams(entries.filter(isSet))}`;
  }

  /** The address of a selection on another explorer, in the present season and model unless it names others. */
  const address = (name, values) => `${name}.html${query({ season: selection.season, model: selection.model, ...values })}`;

  /** Safari refuses over 100 changes of address in ten seconds, which a held key makes. The last one then waits. */
  function setAddress(search, history) {
    clearTimeout(retry);
    try {
      if (search !== location.search) window.history[`${history}State`](null, "", search);
    } catch (error) {
      if (error.name !== "SecurityError") throw error;
      retry = setTimeout(setAddress, 1000, search, history);
    }
  }

  /** Reads the link's parameters, and notes each one that this edition cannot honour. */
  function reader(search, problems) {
    const given = new URLSearchParams(search);
    /** Each different value of a parameter that may be repeated. */
    function list(key, kind, parse) {
      const texts = given.getAll(key).filter(Boolean);
      const values = texts.map((text) => parse(text));
      const isAmbiguous = (text) => parse === findPlayer && explore.matchGroups(text, { slips: false }).length > 0;
      const complaint = (text) => (isAmbiguous(text) ? `“${text}” fits more than one player.` : `This edition has no ${kind} “${text}”.`);
      problems.push(...texts.filter((_, at) => values[at] === null).map(complaint));
      return [...new Set(values)].filter((value) => value !== null);
    }
    const ask = (key, kind, parse) => list(key, kind, parse)[0] ?? null;
    const read = (key, kind, parse, otherwise = null) =>
      ask(key, kind, parse) ?? (key in defaults ? parse(defaults[key]) : null) ?? otherwise;
    const among = (choices) => (text) => (choices.includes(text) ? text : null);

    /** The season named, or else one in which the players named all played. */
    function seasonOf(playerKeys) {
      const named = playerKeys.map((key) => given.get(key) && findPlayer(given.get(key))).filter(Boolean);
      const opening = defaults.season ?? league.seasons.at(-1);
      return ask("season", "season", among(league.seasons)) ?? explore.sharedSeason(named, opening) ?? opening;
    }

    /** A different player or team for each key. `usual` fills the places that the link leaves open. */
    function different(keys, kind, parse, usual) {
      const asked = keys.map((key) => ask(key, kind, parse));
      const kept = asked.map((each, at) => (asked.indexOf(each) === at ? each : null));
      if (kept.some((each, at) => each !== asked[at])) problems.push(`The link names a ${kind} twice.`);
      const placed = kept.map((each, at) => each ?? (kept.includes(usual[at]) ? null : usual[at]));
      const spare = usual.filter((each) => !placed.includes(each));
      return placed.map((each) => each ?? spare.shift());
    }

    /** The page's opening choices that this season has, then the season's `own`. */
    const opening = (keys, has, own) => [...new Set([...keys.map((key) => defaults[key]).filter(has), ...own])];

    function teams(keys, { squads }) {
      const rated = Object.keys(squads);
      return different(keys, "team", among(rated), opening(keys, (team) => rated.includes(team), rated));
    }

    return {
      seasonOf,
      teams,
      list,
      read,
      players: (keys, { places, featured }, usual = opening(keys, (player) => places.has(player), featured)) =>
        different(keys, "player", findPlayer, usual),
      player: (key) => ask(key, "player", findPlayer),
      choice: (key, choices, otherwise) => read(key, key, among(choices), otherwise),
      /** Whole or with decimals, as in a line of 24.5. */
      number: (key, otherwise) =>
        read(key, `“${key}” of`, (text) => (/^\d{1,6}(\.\d+)?$/.test(text) ? Number(text) : null), otherwise),
    };
  }

  /** Runs `work(isLatest)` with the page marked busy, and says so if its data does not come. */
  async function busy(work) {
    const mine = (latest = Symbol());
    article.setAttribute("aria-busy", "true");
    try {
      await work(() => mine === latest);
    } catch (error) {
      if (!(error instanceof explore.LoadError)) throw error;
      if (mine !== latest) return;
      // The last selection's numbers must not stand under this one's names.
      for (const stale of article.querySelectorAll("[data-slot]:not(.live[data-slot$='controls'])")) stale.replaceChildren();
      const reload = el("button", { onclick: () => location.reload() }, "Reload");
      fill({ status: el("p.warning", "The numbers did not load. You may be offline, or the book has just been updated. ", reload) });
    }
    if (mine === latest) article.setAttribute("aria-busy", "false");
  }

  async function draw(isLatest, problems = []) {
    for (const watcher of watchers) watcher(selection, season);
    const { title, after, ...contents } = await page.view(selection, season);
    if (!isLatest()) return;
    const status = problems.length > 0 && el("p.warning", problems.join(" "), " That part of the link was ignored.");
    article.dataset.model = selection.model;
    document.title = `${title} · ${page.title}`;
    fill({ ...contents, status });
    after?.();
  }

  /** `quietly` drops what the season lacks without a word, as when the reader has just changed season. */
  const follow = (search, { quietly } = {}) =>
    busy(async (isLatest) => {
      const problems = [];
      const link = reader(search, problems);
      const label = link.seasonOf(page.playerKeys);
      const loaded = await explore.loadSeason(label);
      if (!isLatest()) return;
      if (!selection) fill(page.controls);
      season = loaded;
      const { model = link.choice("model", ["tuned", "classic"], "tuned"), ...chosen } = page.read(link, season);
      selection = { ...chosen, season: label, model };
      if (quietly) setAddress(query(selection), "replace");
      await draw(isLatest, quietly ? [] : problems);
    });

  /** Changes the selection. `history` is "push", "replace", or "none" in the middle of a drag. */
  function select(changes, history = "push") {
    const wanted = { ...selection, ...changes };
    if (history !== "none") setAddress(query(wanted), history);
    if (wanted.season !== selection.season) return follow(query(wanted), { quietly: true });
    selection = wanted;
    return busy(draw);
  }

  /**
   * `read(link, season)` gives the selection, and `view(selection, season)` the title and each slot's content.
   * A page with only one model reads `model: null`. `playerKeys` are the parameters that name players.
   */
  async function start({ controls, playerKeys = [], read, view }) {
    page = { controls, playerKeys, read, view, title: document.title };
    addEventListener("popstate", () => {
      clearTimeout(retry);
      follow(location.search);
    });
    await follow(location.search);
    // The slots have grown since the browser scrolled to the link's section.
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    for (const name of ["answer", "status"]) slot(name).setAttribute("role", "status");
  }

  const watch = (watcher) => watchers.push(watcher);
  const shareLink = () => new URL(query(selection), location.href).href;

  Object.assign(explore, { start, select, watch, address, shareLink, selection: () => selection, season: () => season });
})();
