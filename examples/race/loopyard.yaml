version: 1
name: race
loops:
  - name: pages
    promptFile: PROMPT.md
    race:
      - agent: { kind: claude, model: claude-opus-5-6 }
      - agent: { kind: claude, model: claude-sonnet-5-6 }
      - agent: codex
    pick: best # with no score check, the cheapest entry that is green
    limits: { passes: 5, budgetUsd: 10 } # passes for each entry, dollars for all together
    checks:
      - run: >-
          node --test --test-reporter=spec --test-reporter-destination=stdout
          --test-reporter=junit --test-reporter-destination=junit.xml
          test/pages.test.js
        report: junit.xml
