version: 1
name: ports
parallel: 3
defaults:
  agent: { kind: claude }
  limits: { passes: 8, budgetUsd: 3 }
loops:
  - name: port-$(matrix.to)
    matrix: { to: [esm, class, cli] }
    promptFile: PROMPT.md
    protect:
      - lib
      - ports/$(matrix.to)/test
    checks:
      - run: >-
          node --test --test-reporter=spec --test-reporter-destination=stdout
          --test-reporter=junit --test-reporter-destination=junit.xml
          ports/$(matrix.to)/test/*.test.js
        report: junit.xml
merge:
  checks:
    - node --test lib/test/*.test.js
