// Finds a player by name, accents optional, in a combobox that follows the ARIA pattern.
(() => {
  const { el, league, select, watch } = explore;
  const SHOWN = 8;
  const halves = Object.values(league.halves);
  const onPhone = matchMedia("(pointer: coarse)");
  const everyone = [...league.ids.keys()];

  const fold = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’.]/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();

  let index;
  /** Everyone, the most used first. `plain` spells letters such as đ and ø in ASCII. */
  const entries = () =>
    (index ??= everyone
      .map((player) => ({
        player,
        spellings: [league.names[player], league.plain[player]].filter(Boolean).map(fold),
        use: Math.max(...halves.map(({ roster }) => roster.minutes[player] ?? roster.games[player] ?? 0)),
      }))
      .sort((a, b) => b.use - a.use));

  /** Those with the whole name typed, then with words that start as typed, then with it inside. */
  function matches(text) {
    const typed = fold(text);
    const rules = [
      (name) => name === typed,
      (name) => typed.split(" ").every((word) => ` ${name}`.includes(` ${word}`)),
      (name) => name.replaceAll(" ", "").includes(typed.replaceAll(" ", "")),
    ];
    const found = rules.flatMap((rule) => entries().filter(({ spellings }) => spellings.some(rule)));
    return [...new Set(found.map(({ player }) => player))];
  }

  /** The player with this id or this full name, or null. */
  function findPlayer(text) {
    if (league.ids.includes(text)) return league.ids.indexOf(text);
    const name = fold(text);
    const named = entries().filter(({ spellings }) => spellings.includes(name));
    return named.length === 1 ? named[0].player : null;
  }

  const teamsOf = (player, among) => [...new Set(among.map(({ roster }) => roster.team[player]))].filter(Boolean).join(", ");

  /**
   * A box that sets the selection's `key`.
   * `refuse(player)` gives a few words on why he cannot be chosen, if he cannot.
   */
  function playerSearch(key, label, { refuse = () => null, choose, showsName = true, half } = {}) {
    let [options, active] = [[], 0];
    const list = el("ul", { id: `${key}-options`, role: "listbox", "aria-label": label, hidden: "" });
    const none = el("p.no-match", { role: "status" });
    const input = el("input", {
      type: "text",
      name: key,
      role: "combobox",
      placeholder: label,
      autocomplete: "off",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "go",
      "aria-label": label,
      "aria-autocomplete": "list",
      "aria-controls": list.id,
      "aria-expanded": "false",
      onfocus: () => input.select(),
      onclick,
      oninput: () => open(input.value),
      onblur: close,
      onkeydown,
    });
    // Keeps the focus in the box, so that a tap on an option lands before the list closes.
    list.addEventListener("mousedown", (event) => event.preventDefault());

    function onclick() {
      if (!list.hidden) return;
      input.select();
      open("");
      // Leaves room for the list above the keyboard.
      if (onPhone.matches) input.scrollIntoView({ block: "start" });
    }

    function open(text) {
      const found = matches(text);
      options = [...found.filter((player) => !refuse(player)), ...found.filter(refuse)].slice(0, SHOWN);
      list.replaceChildren(...options.map(option));
      list.hidden = options.length === 0;
      none.textContent = list.hidden ? "No player has that name." : "";
      input.setAttribute("aria-expanded", !list.hidden);
      activate(text ? 0 : -1);
    }

    function option(player, at) {
      const reason = refuse(player);
      const attributes = { id: `${list.id}-${at}`, role: "option", "aria-disabled": Boolean(reason) };
      const detail = el("small", reason || teamsOf(player, half ? [half] : halves));
      return el("li", { ...attributes, onclick: () => pick(player) }, league.names[player], " ", detail);
    }

    function activate(at) {
      active = at;
      for (const [each, item] of [...list.children].entries()) item.setAttribute("aria-selected", each === at);
      if (!list.children[at]) return input.removeAttribute("aria-activedescendant");
      input.setAttribute("aria-activedescendant", list.children[at].id);
      list.children[at].scrollIntoView({ block: "nearest" });
    }

    function close() {
      list.hidden = true;
      none.textContent = "";
      input.setAttribute("aria-expanded", "false");
      input.removeAttribute("aria-activedescendant");
      input.value = (showsName && league.names[explore.selection()[key]]) || "";
    }

    function pick(player) {
      if (player === undefined || refuse(player)) return;
      select(choose?.(player) ?? { [key]: player });
      close();
      if (!onPhone.matches) return input.select();
      // The keyboard would cover the answer.
      input.blur();
      explore.slot("answer").scrollIntoView({ block: "nearest" });
    }

    function onkeydown(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(step || ["Enter", "Escape"].includes(event.key))) return;
      event.preventDefault();
      if (event.key === "Escape") return close();
      if (!step) return list.hidden || pick(options[active]);
      if (list.hidden && !none.textContent) open("");
      activate(step < 0 && active <= 0 ? options.length - 1 : (active + step) % options.length);
    }

    watch(() => list.hidden && close());
    return el("div.search-box", input, list, none);
  }

  Object.assign(explore, { findPlayer, playerSearch });
})();
