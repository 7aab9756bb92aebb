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
        os: [ubuntu-24.04, windows-latest, macos-latest] # the oldest Linux offered builds for most machines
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
        run: uv run --extra dev pytest -q -n auto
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
      - uses: actions/upload-artifact@v7
        with:
          name: boundary-lab-${{ runner.os }}
          path: dist/*.zip
          if-no-files-found: error

  other-laptops:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Install system libraries and micromamba
        run: |
          .ci/install-debian
          "$CONDA/bin/conda" create -y -q -p "$RUNNER_TEMP/mamba" --override-channels -c conda-forge micromamba
          echo "$RUNNER_TEMP/mamba/bin" >>"$GITHUB_PATH"
      - name: Resolve for the oldest systems
        run: .ci/check-oldest-systems
      - name: Test on the newest Python
        run: .ci/check-newest-python
