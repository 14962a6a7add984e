// What more than one explorer says about a fit or a player.
(() => {
  const { el, league, select } = explore;

  const nameOf = (player) => league.names[player];
  const cardLink = (player, values = {}) => el("a", { href: explore.address("player", { player, ...values }) }, nameOf(player));
  const note = (...content) => el("p.box.note", content);
  const onward = (links) =>
    el("p.onward", links.map(([text, page, values]) => el("a.button", { href: explore.address(page, values) }, text)));

  /** Every panel opens with its season and its model. */
  const stamp = (table, ...more) =>
    table.season && el("p.stamp", [table.season, `${table.model} model`, ...more].filter(Boolean).join(" · "));

  /** A sentence on why `table` has nothing for one of these players, or null if it has them all. */
  function absence(table, players) {
    if (table.missing) return table.missing;
    const absent = players.filter((player) => !table.row(player));
    if (!absent.length) return null;
    const who = explore.listed(absent.map(nameOf));
    if (absent.every((player) => table.roster.team[player] === null)) return `${who} did not play in ${table.season}.`;
    return `The ${table.season} data has no ${league.stats[table.subject] ?? "possessions"} for ${who}.`;
  }

  /** A panel that says so, and offers the other model if only this one is missing. */
  function absencePanel(table, players) {
    const reason = absence(table, players);
    const other = table.model === "tuned" ? "classic" : "tuned";
    const offer = table.missing && !league.missing[`${table.subject}-${other}`];
    function onclick() {
      document.querySelector(`[name="model"][value="${other}"]`).focus({ preventScroll: true });
      select({ model: other });
    }
    return reason && [stamp(table), note(reason, " ", offer && el("button", { onclick }, `Switch to ${other}`))];
  }

  const net = (row) => ({ value: row.net, low: row.net_low, high: row.net_high, sign: true });
  const inconsistency = (row) => ({ value: row.inconsistency, low: row.low, high: row.high });
  const IMPACT_AXIS = { title: "Points per 100 possessions, with 95% intervals. Zero is an average player.", reference: 0 };

  function inconsistencyAxis({ model, pooled }) {
    if (model === "classic") {
      return { title: "The post’s inconsistency, with 95% intervals. It grows with a player’s average, so compare like with like." };
    }
    const yardstick = pooled ? "typical of players" : "a Poisson count";
    return { title: `Inconsistency, with 95% intervals. 1 is ${yardstick} with the same average, and 1.1 is 10% more scattered.`, reference: 1 };
  }

  /** A sentence on why this stat has no ranks, or null if it has them. */
  function unranked({ rankable, pooled, season, subject }) {
    const reason = pooled ? "the gaps between players are too small to tell from luck" : "there are too few players to pool";
    return rankable ? null : `In ${season}, ${league.stats[subject]} cannot be ranked for consistency: ${reason}.`;
  }

  /** A short name for each: the surname, unless two of them share it. */
  function surnames(players) {
    const short = players.map((player) => nameOf(player).replace(/^\S+ (?=\p{L}\S)/u, ""));
    return new Set(short).size === short.length ? short : players.map(nameOf);
  }

  Object.assign(explore, {
    nameOf, cardLink, note, onward, stamp, absence, absencePanel, net, inconsistency, IMPACT_AXIS, inconsistencyAxis, unranked, surnames,
  });
})();
