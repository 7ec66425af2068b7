version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - gosec
    - misspell
    - nilnesserr
    - noctx
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        pure:
          files:
            - "**/envelope/*.go"
            - "**/scoring/*.go"
            - "**/gate/*.go"
            - "**/internal/text/sensitive/*.go"
            - "**/internal/memory/sorter/*.go"
            - "**/internal/firewall/mincut/*.go"
            - "!$test"
          deny:
            - { pkg: net/http, desc: this package decides and does no I/O }
            - { pkg: os, desc: this package decides and does no I/O }
            - { pkg: database/sql, desc: facts are passed in }
            - { pkg: github.com/jackc, desc: facts are passed in }
            - { pkg: github.com/redis, desc: facts are passed in }
            - { pkg: memoryguard/internal/ledger, desc: facts are passed in }
            - { pkg: memoryguard/internal/hindsight, desc: facts are passed in }
            - { pkg: memoryguard/internal/model/llm, desc: no model takes part in a decision }
    errcheck:
      exclude-functions:
        - (*github.com/jackc/pgx/v5.Conn).Close
        - (github.com/jackc/pgx/v5.Tx).Rollback
    gosec:
      excludes:
        - G104 # errcheck's job
        - G115 # flags every integer conversion
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [common-false-positives, std-error-handling]
    rules:
      - path: _test\.go
        linters: [gosec, noctx]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
