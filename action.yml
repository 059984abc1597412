name: perfd gate
description: Fails a pull request that breaks a budget of perf.toml, and says why.

inputs:
  base:
    description: The revision to compare with. By default, a pull request's base, or else the parent.
    default: ""
  suite:
    description: A suite of perf.toml.
    default: default
  inconclusive:
    description: Whether an inconclusive verdict should `warn` or `fail`.
    default: warn
  accept:
    description: A reason to let a known cost through.
    default: ""
  name:
    description: Of the status, the comment and the artifact. Give each gate of a workflow its own.
    default: perfd
  token:
    description: For the status and the comment. With none, there is neither.
    default: ${{ github.token }}

outputs:
  verdict:
    description: "`pass`, `fail`, `inconclusive`, or `error`."
    value: ${{ steps.gate.outputs.verdict }}
  report:
    description: The folder of the reports, both runs and the images.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - id: version
      shell: bash
      run: '"$GITHUB_ACTION_PATH/docker/action/steps.sh" version'
    - if: steps.version.outputs.key != ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/perfd-package
        key: ${{ steps.version.outputs.key }}
    - if: steps.version.outputs.key != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/docker/action/steps.sh" install'
    - id: gate
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        SUITE: ${{ inputs.suite }}
        INCONCLUSIVE: ${{ inputs.inconclusive }}
        ACCEPT: ${{ inputs.accept }}
      run: '"$GITHUB_ACTION_PATH/docker/action/steps.sh" gate'
    - if: steps.gate.outputs.verdict != 'error'
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.gate.outputs.report }}
    - if: steps.gate.outputs.verdict != 'error' && inputs.token != ''
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        NAME: ${{ inputs.name }}
        INCONCLUSIVE: ${{ inputs.inconclusive }}
        REPORT: ${{ steps.gate.outputs.report }}
      run: '"$GITHUB_ACTION_PATH/docker/action/steps.sh" publish'
    - shell: bash
      env:
        STATUS: ${{ steps.gate.outputs.status }}
      run: exit "$STATUS"
