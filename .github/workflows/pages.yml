name: Publish the book

on:
  push:
    branches: [main]
  schedule:
    - cron: "23 13 * * *" # The day's files are out by then.
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Restore CmdStan and its programs
        uses: actions/cache@v4
        with:
          path: ~/.cache/hoopbook
          key: stan-${{ hashFiles('stan/**', 'lib/hoopbook/counts/toolchain.py') }}
      - name: Restore the last fits, so that only what changed is fitted again
        uses: actions/cache@v4
        with:
          path: _build/current/results
          key: fits-${{ github.run_id }}
          restore-keys: fits-
      - run: make install
      - name: Build both editions
        run: |
          .venv/bin/hoopbook build --out _build/reference --edition "This season" current/index.html
          .venv/bin/hoopbook build --season latest --out _build/current \
            --edition "Reference edition" ../index.html
          cp -r _build/reference/site _build/pages
          cp -r _build/current/site _build/pages/current
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/pages

  # A failed build deploys nothing, so the last good site stays up.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
