version: 1
name: faster
loops:
  - name: words
    promptFile: PROMPT.md
    limits: { passes: 20, stuckAfter: 4, budgetUsd: 5 }
    protect: [test, bench.js]
    checks:
      - run: node --test --test-reporter=junit --test-reporter-destination=junit.xml test/words.test.js
        report: junit.xml
      - score: node bench.js
        better: lower
        keepImproving: true
        samples: 5
