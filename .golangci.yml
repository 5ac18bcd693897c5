version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocognit:
      min-complexity: 30
    gocritic:
      # Hot loops reuse a buffer through a local variable, which this check takes for a slip.
      disabled-checks: [appendAssign]
    depguard:
      rules:
        shared-code-is-below-the-engine:
          files: ["**/internal/**", "!**/engine/**", "!**/advisor/**", "!**/workloads/**", "!**/reports/**", "!**/cmd/**", "!$test"]
          list-mode: lax
          # The result is plain data, which anything may fill.
          allow: [github.com/ssistune/ssistune/advisor/result]
          deny:
            - pkg: github.com/ssistune/ssistune/engine
            - pkg: github.com/ssistune/ssistune/workloads
            - pkg: github.com/ssistune/ssistune/advisor
        plain-data-imports-nothing-of-ours:
          files: ["**/internal/model/*.go", "**/advisor/result/*.go", "!$test"]
          deny:
            - pkg: github.com/ssistune/ssistune
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ssistune/ssistune]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
