name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The end-to-end tests need Linux: process groups, /proc, and Linux builds of the model servers.
  everything:
    name: All checks (Linux)
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # Debian has Chromium as an ordinary package, which Ubuntu does not.
      image: node:20-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: apt-get update && apt-get install -y python3-pip python3-venv
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  unit:
    name: Lint, types and unit tests (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run test:unit

  setup:
    name: Set-up script (${{ matrix.os }}, ${{ matrix.script }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, script: ./setup.sh, command: toolcall-guard }
          - { os: macos-latest, script: ./setup.sh, command: toolcall-guard }
          - { os: windows-latest, script: pwsh -File setup.ps1, command: toolcall-guard.cmd }
          - {
              os: windows-latest,
              script: powershell -ExecutionPolicy Bypass -File setup.ps1,
              command: toolcall-guard.cmd,
            }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install from a fresh clone
        run: |
          mkdir -p ~/.dsh/profiles ~/.config/opencode
          ${{ matrix.script }}
          test -f ~/.dsh/profiles/web/node_modules/toolcall-guard/dist/dsh.js
          test -f ~/.config/opencode/plugins/toolcall-guard.js
          ~/.local/bin/${{ matrix.command }} --version
      - name: Uninstall
        run: |
          ${{ matrix.script }} --uninstall
          test ! -e ~/.local/share/toolcall-guard
          test -z "$(find ~/.dsh/profiles ~/.config/opencode -mindepth 1)"
      - name: Repair calls in real DSH
        run: ${{ matrix.script }} --demo
