#!/bin/sh
# Fetches the dependencies if they are missing, then runs "toolcall-guard setup". Try --help.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

fail() {
  printf 'toolcall-guard: %s\n' "$1" >&2
  exit 1
}

node -e 'const [a, b] = process.versions.node.split(/\./); process.exit(a * 1000 + +b < 20019 ? 1 : 0)' 2>/dev/null ||
  fail 'Node.js 20.19 or newer is needed. Get it from https://nodejs.org and run this again.'

run_npm() {
  (cd -- "$root" && npm "$@" --omit=dev --omit=optional --no-update-notifier --logs-max=0)
}

if ! command -v npm >/dev/null; then
  [ -d "$root/node_modules" ] || fail 'npm is needed to fetch the dependencies. Install it and run this again.'
elif ! run_npm ls >/dev/null 2>&1; then
  echo 'Fetching dependencies with npm...'
  run_npm install --no-save --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error >/dev/null ||
    fail 'npm could not fetch the dependencies. Check the network, or see "Offline" in docs/install.md.'
fi

exec node "$root/dist/cli.js" setup "$@"
