package: wire
generate:
  models: true
  chi-server: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  overlay:
    path: used.overlay.yaml
