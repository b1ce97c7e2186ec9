name: wirelint
description: Check the data flow of workflow files, and annotate the pull request.

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  fail-on:
    description: The least severity that fails the step, error or warning.
    default: error
  baseline:
    description: A baseline file. The findings in it are left out.
    default: ""
  sarif-file:
    description: Where to write a SARIF report too, for code scanning.
    default: ""
  arguments:
    description: Further arguments for `wirelint check`, one on each line.
    default: ""
  working-directory:
    description: The folder that the paths count from.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false

    # Inputs arrive as variables, never as script text, so none of them can run as a command.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        home="$RUNNER_TEMP/wirelint"
        bin="$home/bin"
        if [ "$RUNNER_OS" = Windows ]; then bin="$home/Scripts"; fi
        if [ ! -e "$bin/wirelint" ]; then
          "$PYTHON" -I -m venv "$home"
          "$bin/python" -I -m pip install --quiet --disable-pip-version-check \
            --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        fi

        words=("--fail-on=$FAIL_ON")
        add_lines() {
          while read -r line; do
            if [ -n "$line" ]; then words+=("$line"); fi
          done <<< "$1"
        }
        if [ -n "$BASELINE" ]; then words+=("--baseline=$BASELINE"); fi
        add_lines "$ARGUMENTS"
        words+=(--)
        add_lines "$PATHS"

        if [ -n "$SARIF_FILE" ]; then
          mkdir -p -- "$(dirname -- "$SARIF_FILE")"
          "$bin/wirelint" check --output-format=sarif --exit-zero "${words[@]}" > "$SARIF_FILE"
        fi
        "$bin/wirelint" check --output-format=github "${words[@]}"
