# A page is called by its own first heading. The title here stands in when its fits are missing.
format: jb-book
root: index
parts:
  - caption: Explore
    chapters:
      - { file: player, title: Player card }
      - { file: head-to-head, title: Head to head }
      - { file: lineup-builder, title: Line-up builder }
      - { file: league-tables, title: League tables }
  - caption: Consistency
    chapters:
      - { file: scoring-nights, title: Scoring nights }
      - { file: consistency-rankings, title: Consistency rankings }
      - { file: better-counts, title: A better count model }
  - caption: Impact
    chapters:
      - { file: rapm, title: RAPM with error bars }
      - { file: leader, title: The leader }
      - { file: mid-table, title: A mid-table player }
      - { file: lineup, title: A line-up }
      - { file: better-rapm, title: A better RAPM }
  - caption: Checks
    chapters:
      - { file: trust, title: "Can you trust these error bars?" }
      - { file: published, title: Published against reproduced }
      - { file: about, title: About this edition }
  - caption: Teaching
    chapters:
      - { file: teaching, title: For instructors }
      - { file: notation, title: Notation }
      - { file: glossary, title: Glossary }
      - { file: bibliography, title: Bibliography }
