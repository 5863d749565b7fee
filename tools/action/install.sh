#!/usr/bin/env bash
# The action's first step: installs plainstep for the rest of the job.
set -euo pipefail

if [[ $INPUT_COMMENT != true && $INPUT_COMMENT != false ]]; then
  echo "::error::The input comment must be true or false."
  exit 2
fi

# A branch, a commit or a short tag such as v1 names no release.
version=latest
if [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then version=$ACTION_REF; fi

export PLAINSTEP_INSTALL_DIR=$RUNNER_TEMP/plainstep
PATH=$PLAINSTEP_INSTALL_DIR:$PATH sh "$GITHUB_ACTION_PATH/install.sh" "${INPUT_VERSION:-$version}"
printf '%s\n' "$PLAINSTEP_INSTALL_DIR" >>"$GITHUB_PATH"
