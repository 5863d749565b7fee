name: plainstep
description: Runs browser tests that are written in plain English, keeps their report, and comments on the pull request.

inputs:
  tests:
    description: Test files or folders, one on each line. The default is that of plainstep run.
  url:
    description: The base URL of the app.
  args:
    description: Further arguments of plainstep run, one on each line, as in --retries=1.
  working-directory:
    description: The folder to run in.
    default: .
  artifact-name:
    description: The name under which the results are kept. Each job of a workflow needs its own.
    default: test-results
  comment:
    description: Whether to comment on the pull request, as true or false.
    default: "true"
  token:
    description: The token to comment with.
    default: ${{ github.token }}
  version:
    description: The release to install. The default is the action's own if that is named in full, and else the latest.

# Inputs reach the scripts as variables, so that no shell reads them as code.
runs:
  using: composite
  steps:
    - name: Install plainstep
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/tools/action/install.sh"
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_COMMENT: ${{ inputs.comment }}
        ACTION_REF: ${{ github.action_ref }}

    - name: Run the tests
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/tools/action/run.sh"
      env:
        INPUT_TESTS: ${{ inputs.tests }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_ARGS: ${{ inputs.args }}

    - name: Keep the report
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ inputs.working-directory }}/test-results

    - name: Comment on the pull request
      id: comment
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.comment == 'true' && github.event.pull_request }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/tools/action/comment.sh"
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
