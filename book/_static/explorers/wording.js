// What more than one explorer says about a fit or a player.
(() => {
  const { el, league, select, nameOf, capital } = explore;

  const { subject: he, object: him, possessive: his } = league.pronouns;
  const pronouns = { he, him, his, He: capital(he), His: capital(his) };

  const teamName = ({ teams }, team) => (Object.hasOwn(teams, team) ? teams[team] : team);
  const cardLink = (player, values = {}) => el("a", { href: explore.address("player", { player, ...values }) }, nameOf(player));
  const note = (...content) => el("p.box.note", content);
  const answerBox = (sentences) => el("p.box.answer", sentences.filter(Boolean).map((sentence) => [sentence, " "]));
  const onward = (links) =>
    el("p.onward", links.filter(Boolean).map(([text, page, values]) => el("a.button", { href: explore.address(page, values) }, text)));

  /** Every panel and image names its league, its season and its model. */
  const stampText = ({ season, model }, ...more) => [`${league.name} ${season}`.trim(), `${model} model`, ...more].filter(Boolean).join(" · ");
  const stamp = (table, ...more) => table.season && el("p.stamp", stampText(table, ...more));

  /** A sentence on why `table` has nothing for one of these players, or null if it has them all. */
  function absence(table, players) {
    if (table.missing) return table.missing;
    const absent = players.filter((player) => !table.row(player));
    if (!absent.length) return null;
    const who = explore.listed(absent.map(nameOf));
    if (!absent.some((player) => table.roster.has(player))) return `${who} did not play in ${table.season}.`;
    return `The ${table.season} data has no ${league.stats[table.subject] ?? "possessions"} for ${who}.`;
  }

  /** A button to the nearest season in which they all played, unless that is this one. */
  function seasonOffer(players) {
    const season = explore.sharedSeason(players, explore.selection().season);
    return season && season !== explore.selection().season && el("button", { onclick: () => select({ season }) }, `Go to ${season}`);
  }

  /** A panel that says so, and offers the other model if only this one is missing. */
  function absencePanel(table, players) {
    const reason = absence(table, players);
    const other = table.model === "tuned" ? "classic" : "tuned";
    const offer = table.missing && !explore.season().missing[`${table.subject}-${other}`];
    function onclick() {
      document.querySelector(`[name="model"][value="${other}"]`)?.focus({ preventScroll: true });
      select({ model: other });
    }
    return reason && [stamp(table), note(reason, " ", offer && el("button", { onclick }, `Switch to ${other}`))];
  }

  /** "net", "offense" or "defense" with its interval, and with its ranks, which are null where the data gives none. */
  function side(row, name) {
    const stored = { value: row[name], low: row[`${name}_low`], high: row[`${name}_high`], sign: true };
    const prefix = name === "net" ? "" : `${name}_`;
    const ranks = Object.fromEntries(["rank", "rank_low", "rank_high"].map((key) => [key, row[prefix + key] ?? null]));
    return { ...(stored.low === undefined ? explore.around(row[name], row[`${name}_sd`]) : stored), ...ranks };
  }
  const net = (row) => side(row, "net");
  const inconsistency = ({ inconsistency: value, low, high, rank = null, rank_low, rank_high }) => ({ value, low, high, rank, rank_low, rank_high });

  const ZERO = { tuned: "close to the average player on the floor", classic: "where the model starts every player" };

  function impactAxis({ model, rows }, name = "net") {
    const ratings = rows.map((row) => row[name]).sort((a, b) => a - b);
    const median = (ratings[Math.floor((ratings.length - 1) / 2)] + ratings[Math.floor(ratings.length / 2)]) / 2;
    return { caption: `Points per 100 possessions, with 95% intervals. Zero is ${ZERO[model]}; the median player is ${explore.signed(median)}.`, reference: 0 };
  }

  function inconsistencyAxis({ model, pooled }) {
    if (model === "classic") {
      return { caption: "The post’s inconsistency, with 95% intervals. It grows with a player’s average, so compare like with like." };
    }
    const yardstick = pooled ? "typical of players" : "a Poisson count";
    return { caption: `Inconsistency, with 95% intervals. 1 is ${yardstick} with the same average, and 1.1 is 10% more scattered.`, reference: 1 };
  }

  function tooLittleData({ season, subject }, players) {
    const lacking = subject in league.stats ? `games or ${league.stats[subject]} in ${season} to judge steadiness` : `possessions in ${season} to be ranked`;
    return players.length ? `${explore.listed(players.map(nameOf))} had too few ${lacking}.` : null;
  }

  /** A sentence on why this table, or one of these players in it, has no rank. Null if they all have. */
  function unranked(table, players = []) {
    const reason = table.pooled ? "the gaps between players are too small to tell from luck" : "there are too few players to pool";
    if (!table.rankable) return `In ${table.season}, ${league.stats[table.subject]} cannot be ranked for consistency: ${reason}.`;
    return tooLittleData(table, players.filter((player) => !table.row(player).rank));
  }

  /** Likewise for a duel, which players too few to pool and rank can still have. */
  function noDuel(table, players) {
    if (table.subject === "impact" || (table.pooled && !table.rankable)) return unranked(table, players);
    return tooLittleData(table, players.filter((player) => !table.row(player).comparable));
  }

  /** A short name for each: the surname, unless two of them share it. */
  function surnames(players) {
    const short = players.map((player) => nameOf(player).replace(/^\S+ (?=\p{L}\S)/u, ""));
    return new Set(short).size === short.length ? short : players.map(nameOf);
  }

  Object.assign(explore, {
    pronouns, teamName, cardLink, note, answerBox, onward, stampText, stamp, absence, seasonOffer, absencePanel,
    side, net, inconsistency, impactAxis, inconsistencyAxis, unranked, noDuel, surnames,
  });
})();
