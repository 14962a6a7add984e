// Loads the files that hoopbook.publish.explorer_data wrote, each when it is first needed.
// A player is his position in the league's lists.
(() => {
  const received = new Map();
  const requests = new Map();
  let edition;

  function receive(name, itsEdition, content) {
    if (name === "league") [explore.league, edition] = [content, itsEdition];
    // After the site is rebuilt, positions may mean other players.
    if (itsEdition === edition) received.set(name, content);
  }

  function load(name) {
    if (!requests.has(name)) {
      const script = explore.el("script", { src: `_static/data/${name}.js?${edition}` });
      const request = new Promise((resolve, reject) => {
        script.onload = script.onerror = () => {
          script.remove();
          if (received.has(name)) return resolve(received.get(name));
          requests.delete(name);
          reject(new explore.LoadError(name));
        };
      });
      requests.set(name, request);
      document.head.append(script);
    }
    return requests.get(name);
  }

  const rowOf = (columns, player) =>
    Object.fromEntries(Object.keys(columns).map((name) => [name, columns[name][player]]));

  /** One model's table of "impact" or of a stat. `missing` says why there is none. */
  async function table(subject, model) {
    const { halves, missing, unranked } = explore.league;
    const half = halves[subject === "impact" ? "rapm" : "counts"];
    const name = `${subject}-${model}`;
    const about = { ...half, subject, model, missing: missing[name], rankable: !unranked.includes(name) };
    if (about.missing) return { ...about, row: () => null };
    const stored = await load(name);
    const columns = { ...half.roster, ...stored.columns };
    const estimates = columns.net ?? columns.mean;
    const players = [...estimates.keys()].filter((player) => estimates[player] !== null);
    const row = (player) => (estimates[player] === null ? null : { player, ...rowOf(columns, player) });
    return { ...about, ...stored, columns, players, row };
  }

  /** His chance of each count or more, up to `top`, and his real games by count. */
  async function nights(stat, model, player) {
    const { blocks, missing } = explore.league;
    if (missing[`${stat}-${model}`]) return null;
    const block = await load(`nights-${stat}-${model}-${Math.floor(player / blocks.nights)}`);
    const at = player % blocks.nights;
    return { top: block.top, atLeast: block.at_least[at], games: block.games[at] };
  }

  /** Look-ups among these rated players: a pair's correlation, and a pair's or five's possessions. */
  async function pairs(players, model) {
    const size = explore.league.blocks.pairs;
    const file = (player) => `pairs-${Math.floor(player / size)}`;
    const ascending = (group) => [...group].sort((a, b) => a - b);
    await Promise.all(ascending(players).slice(1).map((player) => load(file(player))));
    return {
      correlation(a, b) {
        if (a === b) return 1;
        const [first, last] = ascending([a, b]);
        const { correlations, unit } = received.get(file(last));
        return correlations[model][last % size][first] * unit;
      },
      together: (group) => received.get(file(Math.max(...group))).together[ascending(group)] ?? 0,
    };
  }

  Object.assign(explore, { LoadError: class extends Error {}, receive, table, nights, pairs });
})();
