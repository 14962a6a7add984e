// Native form controls, each bound to one key of the selection.
(() => {
  const { el, league, select, watch } = explore;
  const SHORT = { fta: "FT attempts", fga: "FG attempts" };

  function radios(key, legend, choices, alsoSet = {}) {
    const labels = choices.map(([value, text]) => {
      const input = el("input", { type: "radio", name: key, value, onchange: () => select({ [key]: value, ...alsoSet }) });
      watch((selection) => (input.checked = selection[key] === value));
      return el("label", input, el("span", text));
    });
    return el(`fieldset.choices.${key}`, el("legend.unseen", legend), labels);
  }

  /** A menu of [value, text] pairs. Both the pairs and the value shown may follow the selection. */
  function menu(key, label, { options, shown = (selection) => selection[key], choose }) {
    const input = el("select", { name: key, onchange: () => select(choose(input.value)) });
    let drawn;
    watch((selection) => {
      const pairs = options(selection);
      if (String(pairs) !== drawn) input.replaceChildren(...pairs.map(([value, text]) => el("option", { value }, text)));
      drawn = String(pairs);
      input.value = shown(selection) ?? "";
      field.hidden = pairs.length < 2;
    });
    const field = el("label.field", el("span", label), input);
    return field;
  }

  function shareButton() {
    const said = el("span", { role: "status" });
    watch(() => said.replaceChildren());
    async function share() {
      const url = explore.shareLink();
      try {
        if (navigator.share) return await navigator.share({ title: document.title, url });
        await navigator.clipboard.writeText(url);
        said.textContent = "Link copied";
      } catch (error) {
        if (error.name === "AbortError") return;
        history.replaceState(null, "", url);
        said.textContent = "Copy the address bar";
      }
    }
    return el("span.share", said, el("button", { onclick: share, "data-keep-focus": "share" }, "Share"));
  }

  const modelSwitch = () => radios("model", "Model", [["tuned", "Tuned"], ["classic", "Classic"]]);
  const toolbar = (...more) => el("div.toolbar", modelSwitch(), more, shareButton());

  const statChoices = (alsoSet) =>
    radios("stat", "Stat", Object.entries(league.stats).map(([stat, words]) => [stat, SHORT[stat] ?? explore.capital(words)]), alsoSet);

  /** [abbreviation, name] of these teams, in order of name. */
  const teamOptions = (half, teams) =>
    [...new Set(teams)]
      .filter(Boolean)
      .map((team) => [team, Object.hasOwn(half.teams, team) ? half.teams[team] : team])
      .sort((a, b) => a[1].localeCompare(b[1]));

  Object.assign(explore, { menu, modelSwitch, shareButton, toolbar, statChoices, teamOptions });
})();
