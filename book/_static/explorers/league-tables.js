// The whole league, sorted and filtered, a page at a time.
(() => {
  const { el, say, league, select, menu, datum, num, signed, ordinal, plural, nameOf } = explore;
  const PAGE = 50;
  const MINUTES = [100, 250, 500, 1000, 1500, 2000, 2500, 5000, 10000];
  const TABLES = [
    ...(league.halves.rapm ? [["impact", "Impact (RAPM)"]] : []),
    ...Object.entries(league.halves.counts ? league.stats : {}).map(([stat, words]) => [stat, `${explore.capital(words)}: consistency`]),
  ];
  // By column: its heading, the order that is wanted first, and that order's words and the reverse's.
  const COLUMNS = {
    net: ["Net", -1, "Best first", "Worst first"],
    offense: ["Offence", -1, "Best offence", "Worst offence"],
    defense: ["Defence", -1, "Best defence", "Worst defence"],
    inconsistency: ["Inconsistency", 1, "Steadiest first", "Least steady first"],
    mean: ["Level", -1, "Highest level", "Lowest level"],
    minutes: ["Minutes", -1, "Most minutes", "Fewest minutes"],
    name: ["Player", 1, "Name, A to Z", "Name, Z to A"],
  };
  const collator = new Intl.Collator("en");

  const halfOf = (table) => league.halves[table === "impact" ? "rapm" : "counts"];
  const mostMinutes = (table) => Math.max(...halfOf(table).roster.minutes);
  /** The table's columns, the drawn one first. */
  const columnsOf = (table) =>
    [...(table === "impact" ? ["net", "offense", "defense"] : ["inconsistency", "mean"]), mostMinutes(table) && "minutes", "name"].filter(Boolean);
  const sortsOf = (table) => columnsOf(table).flatMap((key) => [[key, COLUMNS[key][2]], [`-${key}`, COLUMNS[key][3]]]);
  const rangeOf = (row) => ("net" in row ? explore.net(row) : explore.inconsistency(row));
  const refilter = (changes) => ({ ...changes, page: null, player: null });

  /** The order asked for, or else by rank, or by average where ranks would be noise. */
  const sortOf = ({ table, model, sort }) =>
    sort ?? (league.unranked.includes(`${table}-${model}`) ? "mean" : columnsOf(table)[0]);

  function sorting(selection) {
    const sort = sortOf(selection);
    const key = sort.replace("-", "");
    return { key, direction: COLUMNS[key][1] * (key === sort ? 1 : -1) };
  }

  function chosenPlayers({ players, columns }, selection) {
    const { key, direction } = sorting(selection);
    const order = key === "name" ? (a, b) => collator.compare(nameOf(a), nameOf(b)) : (a, b) => columns[key][a] - columns[key][b];
    return players
      .filter((player) => (!selection.team || columns.team[player] === selection.team) && columns.minutes[player] >= (selection.minutes ?? 0))
      .sort((a, b) => direction * order(a, b));
  }

  function answer(table, players, { team, minutes }) {
    if (!players.length) return `No ${table.season} player passes these filters.`;
    if (!table.rankable) return explore.unranked(table);
    const { rank } = table.columns;
    const top = table.row(players.reduce((best, player) => (rank[player] < rank[best] ? player : best)));
    const measure = table.subject === "impact" ? "has the best rating" : `looks the steadiest in ${league.stats[table.subject]}`;
    return say`${el("strong", nameOf(top.player))} ${measure}${(team || minutes) && ` of these ${num(players.length)}`} in ${table.season}.
      His true rank could be anywhere from ${ordinal(top.rank_low)} to ${ordinal(top.rank_high)} of ${num(table.players.length)}.`;
  }

  function drawTable(table, shown, selection) {
    const [drawn, ...others] = columnsOf(table.subject).slice(0, -1);
    const { key: sorted, direction } = sorting(selection);
    const rows = shown.map(table.row);
    const { title, reference = null } = table.subject === "impact" ? explore.IMPACT_AXIS : explore.inconsistencyAxis(table);
    const x = explore.scale([...rows.map(rangeOf).flatMap(({ low, high }) => [low, high]), reference ?? 0], { sign: drawn === "net", count: 3 });
    // Ratios near 1 line up better, and fit a phone, at two decimals.
    const mostDigits = reference === 1 ? 2 : Infinity;
    const kind = (key) => (key === drawn ? "drawn" : key === "name" ? "who" : key === sorted ? "number" : "number.wide");

    function heading(key) {
      const onclick = () => select(refilter({ sort: key === sorted && direction === COLUMNS[key][1] ? `-${key}` : key }));
      const attributes = { scope: "col", "aria-sort": key === sorted && (direction > 0 ? "ascending" : "descending") };
      return el(`th.${kind(key)}`, attributes, el("button", { onclick, "data-keep-focus": key }, COLUMNS[key][0]), key === drawn && explore.axis(x));
    }

    const levelDigits = table.columns.mean?.some((level) => level >= 5) ? 1 : 2;
    const writers = { minutes: num, mean: (level) => num(level, levelDigits), offense: signed, defense: signed };

    const line = (row) =>
      el(
        row.player === selection.player ? "tr.found" : "tr",
        table.rankable && el("td.rank", datum("rank", row.rank), " ", el("small", datum("rank_low", row.rank_low), "–", datum("rank_high", row.rank_high))),
        el("th.who", { scope: "row" }, explore.cardLink(row.player, drawn === "net" ? {} : { stat: table.subject }), " ", el("small", row.team)),
        el("td.drawn", explore.interval(drawn, { ...rangeOf(row), mostDigits }), explore.whisker(x, rangeOf(row), reference)),
        others.map((key) => el(`td.${kind(key)}`, row[key] === null ? "–" : datum(key, row[key], writers[key]))),
      );

    const head = el("tr", table.rankable && el("th.rank", { scope: "col" }, "Rank"), ["name", drawn, ...others].map(heading));
    const caption = el("caption", title, table.rankable && " Under each rank is its 95% range.");
    return el("table.league", { tabindex: -1 }, caption, el("thead", head), el("tbody", rows.map(line)));
  }

  function pager(page, count) {
    async function turn(step) {
      await select({ page: page + step, player: null });
      explore.slot("table").scrollIntoView();
      explore.slot("table").querySelector("table")?.focus({ preventScroll: true });
    }
    const button = (text, step, isLast) => el("button", { onclick: () => turn(step), disabled: isLast }, text);
    const place = `${num((page - 1) * PAGE + 1)} to ${num(Math.min(page * PAGE, count))} of ${num(count)}`;
    return count > PAGE && el("div.pager", button("Previous", -1, page === 1), place, button("Next", 1, page * PAGE >= count));
  }

  function download(table, players) {
    const columns = Object.keys(table.columns).filter((key) => !key.startsWith("log_"));
    const line = (player) => [table.season, table.model, table.subject, league.ids[player], nameOf(player), ...columns.map((key) => table.columns[key][player])];
    const save = () =>
      explore.saveCsv(`${table.subject}-${table.model}-${table.season}`, [["season", "model", "table", "player_id", "player", ...columns], ...players.map(line)]);
    return el("button", { onclick: save, "aria-label": "Download CSV" }, "↓ CSV");
  }

  const teamsOf = (table) => explore.teamOptions(halfOf(table), halfOf(table).roster.team);

  /** Another table keeps whichever filters and order it can. */
  function changeTable(table) {
    const { team, minutes, sort, player } = explore.selection();
    const kept = (value, options) => (options.some(([each]) => each === value) ? value : null);
    return { table, team: kept(team, teamsOf(table)), minutes: mostMinutes(table) ? minutes : null, sort: kept(sort, sortsOf(table)), page: null, player };
  }

  const filters = [
    menu("table", "Table", { options: () => TABLES, choose: changeTable }),
    menu("sort", "Order", {
      options: ({ table }) => sortsOf(table),
      shown: sortOf,
      choose: (sort) => refilter({ sort }),
    }),
    menu("team", "Team", { options: ({ table }) => [["", "All teams"], ...teamsOf(table)], choose: (team) => refilter({ team }) }),
    menu("minutes", "Minutes played", {
      options({ table, minutes }) {
        const floors = new Set([...MINUTES.filter((floor) => floor <= mostMinutes(table)), minutes].filter(Boolean));
        return [["", "Any"], ...[...floors].sort((a, b) => a - b).map((floor) => [floor, `${num(floor)} or more`])];
      },
      choose: (minutes) => refilter({ minutes: Number(minutes) || null }),
    }),
  ];
  const share = explore.shareButton();
  const search = explore.playerSearch("player", "Find a player", {
    choose: (player) => ({ player, team: null, minutes: null, page: null }),
    refuse(player) {
      const { roster, season } = halfOf(explore.selection().table);
      return roster.team[player] === null && `not in ${season}`;
    },
  });

  explore.start({
    controls: { controls: el("div.filters", filters, search, explore.modelSwitch()) },
    read(link) {
      const keys = (options) => options.map(([key]) => key);
      const table = link.choice("table", keys(TABLES));
      return {
        table,
        team: link.choice("team", keys(teamsOf(table))),
        minutes: link.count("minutes") || null,
        sort: link.choice("sort", keys(sortsOf(table))),
        page: link.count("page"),
        player: link.player("player"),
      };
    },
    async view(selection) {
      const table = await explore.table(selection.table, selection.model);
      const title = TABLES.find(([key]) => key === selection.table)[1];
      if (table.missing) return { title, answer: explore.absencePanel(table, []), table: null };
      const players = chosenPlayers(table, selection);
      const wanted = selection.page ?? Math.floor(players.indexOf(selection.player) / PAGE) + 1;
      const page = Math.max(1, Math.min(wanted, Math.ceil(players.length / PAGE)));
      const absent = selection.player !== null && explore.absence(table, [selection.player]);
      const drawn = players.length > 0 && drawTable(table, players.slice((page - 1) * PAGE, page * PAGE), selection);
      const floor = selection.minutes && `${num(selection.minutes)}+\u00a0minutes`;
      const stamp = explore.stamp(table, selection.team, floor, plural(players.length, "player").replace(" ", "\u00a0"));
      return {
        title,
        answer: [el("p.box.answer", answer(table, players, selection)), absent && explore.note(absent)],
        table: drawn && [el("div.toolbar", stamp, download(table, players), share), drawn, pager(page, players.length)],
        after: () => document.querySelector("tr.found")?.scrollIntoView({ block: "center" }),
      };
    },
  });
})();
