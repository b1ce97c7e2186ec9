- id: wirelint
  name: wirelint
  description: Check the workflow files in a commit, and pass over other JSON and YAML.
  entry: wirelint check --only-workflows
  language: python
  files: (?i)\.(jsonc?|ya?ml|asl|template)$
  # wirelint uses several cores by itself, and one run gives one summary.
  require_serial: true

- id: wirelint-all
  name: wirelint
  description: Check every workflow, since a change to a catalog or a setting can break one that was not touched.
  entry: wirelint check
  language: python
  files: (?i)\.(jsonc?|ya?ml|asl|template|toml)$
  pass_filenames: false
