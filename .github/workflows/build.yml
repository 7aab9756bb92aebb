name: Test and build

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest] # an older Linux builds for more machines
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.12"
      - name: Install system libraries
        if: runner.os == 'Linux'
        # The zip carries the X11 libraries that it finds here.
        run: >-
          .ci/install-debian libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0
          libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1 unzip xauth xvfb
      - name: Test
        run: uv run --extra dev pytest -q
      - name: Lint
        if: runner.os == 'Linux'
        run: |
          uv run --extra dev ruff check .
          uv run --extra dev ruff format --check .
          uv run --extra dev mypy
          uv run --extra dev lint-imports
      - name: Build the zip
        run: uv run --exact --extra build packaging/build.py
      - name: Use the zip
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} uv run packaging/check.py
      - uses: actions/upload-artifact@v4
        with:
          name: boundary-lab-${{ runner.os }}
          path: dist/*.zip
          if-no-files-found: error
