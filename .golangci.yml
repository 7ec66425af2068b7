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
        demo-on-top:
          files:
            - "!**/cmd/**"
            - "!**/internal/demo/**"
            - "!**/internal/app/server/*.go"
            - "!**/internal/app/embedded/*.go"
            - "!**/internal/testkit/**"
            - "!$test"
          deny:
            - { pkg: memoryguard/internal/demo, desc: the demo and the playground drive the product from above }
            - { pkg: memoryguard/api$, desc: only a server builds the router }
        testkit-in-tests:
          files: ["!**/internal/testkit/**", "!$test"]
          deny:
            - { pkg: memoryguard/internal/testkit, desc: the product knows no test helper }
        identity-at-the-bottom:
          files: ["**/internal/identity/*.go", "!$test"]
          list-mode: lax
          allow: [memoryguard/envelope, memoryguard/internal/fault]
          deny:
            - { pkg: memoryguard, desc: every package may import identity; what needs the ledger goes in identity/access }
        ledger-below-its-users:
          files: ["**/internal/ledger/*.go", "!$test"]
          deny:
            - { pkg: memoryguard/internal/identity/access, desc: keys and sessions are kept on top of the ledger }
            - { pkg: memoryguard/internal/app, desc: settings are passed in }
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
