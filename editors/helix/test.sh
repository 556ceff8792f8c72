#!/usr/bin/env bash
# Drives Helix in tmux, with languages.toml as the project's config, on a copy of the sample site.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
server=${CHOPS_LSP:-$here/../../.venv/bin/chops-lsp}
home=$(mktemp -d)
site=$home/site

terminal() { tmux -u -S "$home/tmux" -f /dev/null "$@"; }
screen() { terminal capture-pane -p; }
trap 'terminal kill-server || true; rm -rf "$home"' EXIT

# Escape is sent alone: with a key close behind it, a terminal reads the two as Alt and that key.
escape() {
  terminal send-keys Escape
  sleep 0.3
}

# expect WHAT ACTION CHECK...: repeats ACTION until CHECK passes.
expect() {
  local what=$1 action=$2 deadline=$((SECONDS + 180))
  shift 2
  while ((SECONDS < deadline)); do
    $action
    for _ in {1..20}; do
      if "$@"; then
        echo "ok    $what"
        return
      fi
      sleep 0.2
    done
  done
  echo "FAIL  $what"
  screen
  exit 1
}

shows() { grep -qE -- "$1" <<<"$(screen)"; }
lacks() { ! shows "$1"; }

edit() {
  escape
  terminal send-keys ":open $1" Enter
}

mkdir "$home/bin" "$home/config"
ln -s "$server" "$home/bin/chops-lsp"
cp -R "$here/../../fixtures/site" "$site"
mkdir "$site/.helix"
cp "$here/languages.toml" "$site/.helix/"

query='make my app handle more traffic'
ranked=$("$server" search --root "$site" --json --limit 20 "$query" |
  python3 -c 'import json, sys; print(*(hit["path"] for hit in json.load(sys.stdin)["results"]), sep="\n")')
test -n "$ranked"

search() {
  escape
  terminal send-keys Space S
}
type_query() {
  terminal send-keys C-e C-u
  terminal send-keys -l "$query"
}
# The picker's columns are kind, name, container and path.
in_order() { [[ $(screen | sed -nE 's/.* module [^/]* (content\/[^ ]+\.md) .*/\1/p') == "$ranked" ]]; }
actions() {
  escape
  terminal send-keys g g Space a
}
hover() {
  escape
  terminal send-keys Space k
}

PATH=$home/bin:$PATH XDG_CONFIG_HOME=$home/config \
  terminal new-session -d -x 220 -y 50 -c "$site" hx content/guides/scheduled-jobs.md

expect 'Helix starts' : shows NOR
# Until the server is up there is no picker, and typed words would be run as commands.
expect 'the picker opens' search shows 'kind +name +container'
expect "a paraphrase is shown in the server's order" type_query in_order
terminal send-keys Enter
expect 'the hit opens' : shows "NOR +${ranked%%$'\n'*}"

edit content/guides/scheduled-jobs.md:1
expect 'a missing description is reported' : shows 'This page has no description'
expect 'a fix is offered' actions shows 'Add description'
terminal send-keys Enter
expect 'the fix adds a description' : shows 'description = "'
expect 'the report is withdrawn' : lacks 'This page has no description'

edit fixtures/queries.toml:4
expect 'a case has a hover' hover shows 'Passes.*frozen_digest'
