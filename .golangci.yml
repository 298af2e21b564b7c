version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocognit
    - gocritic
    - nilerr
    - revive
    - unparam
  settings:
    gocognit:
      min-complexity: 40
    staticcheck:
      # QF1001 would rewrite !(a <= b), which is how NaN is refused.
      checks: [all, -QF1001, -ST1000]
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
