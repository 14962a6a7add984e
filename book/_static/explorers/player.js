// The player card.
(() => {
  const { el, say, league, datum, estimate, num, chance, oneIn, ordinal, plural, sum } = explore;
  const { nameOf, stamp, absence, absencePanel, onward, intervals, rankStrip } = explore;
  const slider = explore.thresholdSlider();

  const ranks = (row) => say`${datum("rank_low", row.rank_low, ordinal)} to ${datum("rank_high", row.rank_high, ordinal)}`;
  const usualNight = (row) =>
    row.night_low === row.night_high
      ? datum("night_low", row.night_low)
      : say`${datum("night_low", row.night_low)} to ${datum("night_high", row.night_high)}`;

  function answer(player, counts, impact) {
    const [nightly, rating] = [counts.row(player), impact.row(player)];
    const { value, span } = rating ? estimate("net", explore.net(rating)) : {};
    const sentences = [
      nightly && say`On his ${counts.season} form, expect
        ${el("strong", usualNight(nightly), " ", league.stats[counts.subject])} at least eight nights in ten.`,
      rating && say`In ${impact.season} he was worth ${el("strong", value, " points")} per 100
        possessions to his team (plausibly ${span}).`,
      ...new Set([counts, impact].map((table) => table.season && absence(table, [player]))),
    ];
    return el("p.box.answer", sentences.filter(Boolean).map((sentence) => [sentence, " "]));
  }

  /** A round number that he reaches now and then. */
  function bigNight({ atLeast }) {
    const rare = Math.max(1, atLeast.findLastIndex((each) => each >= 0.1));
    return rare > 12 ? 5 * Math.round(rare / 5) : rare;
  }

  function night(player, counts, nights, asked) {
    const row = counts.row(player);
    if (!row) return { night: absencePanel(counts, [player]), chance: null, after: () => slider.show(null) };
    const words = league.stats[counts.subject];
    const n = Math.max(asked ?? bigNight(nights), 1);
    const probability = nights.atLeast[n] ?? 0;
    const [played, best] = [sum(nights.games), nights.games.length - 1];
    const last = explore.reach(nights, n);
    const description =
      `Predicted ${words} over his ${plural(played, "real game")}. At least eight predicted nights in ten ` +
      `fall from ${row.night_low} to ${row.night_high}, and his highest real one was ${best}.`;
    const average = sum(nights.games.map((games, count) => games * count)) / played;
    const level = estimate("mean", { value: row.mean, low: row.mean_low, high: row.mean_high });
    return {
      night: [
        stamp(counts, row.team, plural(played, "game")),
        el("p", say`He averaged ${level.like("average", average)} ${words} a game. Allowing for luck, his level was
          ${level.value} (${level.span}). The forecast for one more game is ${el("strong", level.like("forecast", row.forecast))}.`),
        explore.nightsChart(nights, n, last, { words, description }),
      ],
      chance: el("p.readout", say`Chance of ${datum("n", n)} or more ${words}: ${el("strong", datum("chance", probability, chance))}
        ${el("span", probability < 0.34 && n <= nights.top && `That is ${oneIn(probability)}. `, say`He did it in
          ${datum("times", sum(nights.games.slice(n)))} of ${plural(played, "game")}, and his highest was ${datum("best", best)}.`)}`),
      after: () => slider.show({ n, max: Math.max(n, last), label: `At least this many ${words}`, text: `${n} or more: ${chance(probability)}` }),
    };
  }

  function verdict(row, words) {
    const typical = "a typical player with the same average";
    if (row.high < 1) return say`In ${words}, he is ${el("strong", "steadier")} than ${typical}.`;
    if (row.low > 1) return say`In ${words}, he is ${el("strong", "more up and down")} than ${typical}.`;
    return say`In ${words}, he is ${el("strong", "not clearly different")} from ${typical}.`;
  }

  function consistency(player, counts) {
    const [row, words] = [counts.row(player), league.stats[counts.subject]];
    return absencePanel(counts, [player]) ?? [
      stamp(counts),
      counts.rankable ? counts.model === "tuned" && el("p", verdict(row, words)) : explore.note(explore.unranked(counts)),
      intervals([{ name: "inconsistency", label: explore.capital(words), ...explore.inconsistency(row) }], explore.inconsistencyAxis(counts)),
      counts.rankable && [
        el("p", say`For steadiness he ranks ${el("strong", datum("rank", row.rank, ordinal))} of ${num(counts.players.length)},
          and could be anywhere from ${ranks(row)}.`),
        rankStrip(row, counts.players.length, ["Steadiest", "Least steady"]),
      ],
      onward([["See him in the table", "league-tables", { table: counts.subject, player }]]),
    ];
  }

  /** His team's usual five, with him in place of the last if he is not among them. */
  function fiveWith({ player, team }) {
    const usual = Object.hasOwn(league.fives, team) ? league.fives[team] : [];
    return Object.fromEntries([...new Set([player, ...usual])].slice(0, 5).map((each, at) => [`p${at + 1}`, each]));
  }

  function rating(player, impact) {
    const row = impact.row(player);
    const side = (name, label) => ({ name, label, tone: "part", ...explore.around(row[name], row[`${name}_sd`]) });
    return absencePanel(impact, [player]) ?? [
      stamp(impact, row.team, plural(row.possessions, "possession")),
      intervals([{ name: "net", label: "Net", ...explore.net(row) }, side("offense", "Offence"), side("defense", "Defence")], explore.IMPACT_AXIS),
      el("p", say`He ranks ${el("strong", datum("rank", row.rank, ordinal))} of ${num(impact.players.length)}, and could be anywhere from
        ${ranks(row)}. His chance of being the very best is ${datum("chance_best", row.chance_best, chance)}.`),
      rankStrip(row, impact.players.length, ["Best", "Worst"]),
      onward([["See him in the table", "league-tables", { table: "impact", player }], ["Put him in a line-up", "lineup-builder", fiveWith(row)]]),
    ];
  }

  const compare = el("a.button", "Compare");
  explore.watch(({ player, stat }) => (compare.href = explore.address("head-to-head", { a: player, stat })));

  explore.start({
    controls: {
      controls: explore.playerSearch("player", "Search for a player", { showsName: false, choose: (player) => ({ player, n: null }) }),
      "model-controls": explore.toolbar(league.ids.length > 1 && compare),
      "stat-controls": explore.statChoices({ n: null }),
      "chance-controls": slider.node,
    },
    read: (link) => ({ player: link.player("player"), stat: link.choice("stat", Object.keys(league.stats), "pts"), n: link.count("n") }),
    async view({ player, stat, n, model }) {
      const [counts, nights, impact] = await Promise.all([explore.table(stat, model), explore.nights(stat, model, player), explore.table("impact", model)]);
      return {
        title: nameOf(player),
        answer: [el("p.name", nameOf(player)), answer(player, counts, impact)],
        ...night(player, counts, nights, n),
        consistency: consistency(player, counts),
        impact: rating(player, impact),
      };
    },
  });
})();
