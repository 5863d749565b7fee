#!/usr/bin/env bash
# The action's second step. Its exit status is that of the tests.
set -euo pipefail

command=(plainstep run --frozen)

add_lines() {
  while read -r line; do
    if [[ -n $line ]]; then command+=("$line"); fi
  done <<<"${1//$'\r'/}"
}

if [[ -n $INPUT_URL ]]; then command+=("--url=$INPUT_URL"); fi
add_lines "$INPUT_ARGS"
# The later steps look here, whatever the settings say.
command+=(--out=test-results --)
add_lines "$INPUT_TESTS"
exec "${command[@]}"
