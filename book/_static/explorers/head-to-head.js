// Any two players: who is better, and who is steadier.
(() => {
  const { el, say, league, datum, signed, num, chance, plural } = explore;
  const { nameOf, cardLink, stamp, absence, absencePanel, intervals, splitBar, surnames } = explore;
  const TONES = ["a", "b"];

  /** "the chance that A was better than B is 71%", led by whoever is ahead. */
  function claim(probability, names, comparison) {
    const [ahead, behind] = probability >= 0.5 ? names : [...names].reverse();
    const odds = Math.max(probability, 1 - probability);
    return say`the chance that ${ahead} was ${comparison} than ${behind} is ${el("strong", chance(odds))}${
      odds < 0.595 ? ", close to a coin toss" : ""}.`;
  }

  function answer(players, impact, gap, counts, steadier) {
    const names = surnames(players);
    const sentences = [
      gap && say`For ${impact.season}, ${claim(gap.chancePositive, names, "better")}`,
      steadier !== null && say`For ${league.stats[counts.subject]} in ${counts.season}, ${claim(steadier, names, "steadier")}`,
      ...new Set([impact, counts].map((table) => table.season && absence(table, players))),
    ];
    return el("p.box.answer", sentences.filter(Boolean).map((sentence) => [sentence, " "]));
  }

  function tangle(players, gap, pairs) {
    const [shared, correlation] = [pairs.together(players), pairs.correlation(...players)];
    const change = Math.round(100 * (gap.sd / gap.sdIndependent - 1));
    return say`They shared ${shared ? datum("shared_possessions", shared, (each) => plural(each, "possession")) : "no possessions"}
      as team-mates. The errors in their ratings have a correlation of ${datum("correlation", correlation, (each) => signed(each, 2))},
      ${change ? `which ${change > 0 ? "widens" : "narrows"} the gap’s interval by ${num(Math.abs(change))}%` : "too little to matter"}.`;
  }

  function better(players, impact, gap, pairs) {
    const [a, b] = surnames(players);
    const each = (player, at) => ({ name: TONES[at], tone: TONES[at], label: cardLink(player), ...explore.net(impact.row(player)) });
    return absencePanel(impact, players) ?? [
      stamp(impact, "chance of being better"),
      splitBar("chance", gap.chancePositive, [a, b]),
      intervals([...players.map(each), { name: "difference", label: "The gap", ...explore.around(gap.net, gap.sd) }], explore.IMPACT_AXIS),
      el("p", say`The gap is ${a} minus ${b}: ${datum("offense", gap.offense, signed)} on offence and
        ${datum("defense", gap.defense, signed)} on defence. ${tangle(players, gap, pairs)}`),
    ];
  }

  function steady(players, counts, steadier) {
    const [stat, rows, names] = [counts.subject, players.map(counts.row), surnames(players)];
    const each = (row, at) => ({ name: TONES[at], tone: TONES[at], label: cardLink(row.player, { stat }), ...explore.inconsistency(row) });
    const usual = (row) => (row.night_low === row.night_high ? row.night_low : `${row.night_low} to ${row.night_high}`);
    return absencePanel(counts, players) ?? [
      stamp(counts, "chance of being steadier"),
      !counts.rankable && explore.note(explore.unranked(counts)),
      splitBar("chance", steadier, names),
      intervals(rows.map(each), explore.inconsistencyAxis(counts)),
      el("p", say`At least eight nights in ten, expect ${usual(rows[0])} ${league.stats[stat]} from ${names[0]},
        and ${usual(rows[1])} from ${names[1]}.`),
    ];
  }

  const search = (key, other, label) =>
    explore.playerSearch(key, label, { refuse: (player) => player === explore.selection()[other] && "already chosen" });

  explore.start({
    controls: {
      controls: el("div.pair", search("a", "b", "First player"), search("b", "a", "Second player")),
      "model-controls": explore.toolbar(),
      "stat-controls": explore.statChoices(),
    },
    read(link) {
      const [a, b] = link.players(["a", "b"]);
      return { a, b, stat: link.choice("stat", Object.keys(league.stats), "pts") };
    },
    async view({ a, b, stat, model }) {
      const players = [a, b];
      const [impact, counts] = await Promise.all([explore.table("impact", model), explore.table(stat, model)]);
      const pairs = absence(impact, players) ? null : await explore.pairs(players, model);
      const gap = pairs && explore.weightedSum(players.map(impact.row), [1, -1], pairs);
      const steadier = absence(counts, players) ? null : explore.chanceSteadier(...players.map(counts.row));
      return {
        title: players.map(nameOf).join(" against "),
        answer: answer(players, impact, gap, counts, steadier),
        better: better(players, impact, gap, pairs),
        steadier: steady(players, counts, steadier),
      };
    },
  });
})();
