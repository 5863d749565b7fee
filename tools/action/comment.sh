#!/usr/bin/env bash
# The action's last step. The token of a fork's or Dependabot's pull request can't comment, which must not fail the job.
set -euo pipefail

plainstep explain test-results --pr-comment ||
  echo "::warning title=plainstep::The comment on the pull request was not written, so an earlier one may be out of date. The log says why."
