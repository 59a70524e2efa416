version: 1
name: nightly
schedule: "0 2 * * *"
defaults:
  setup: { run: npm ci, network: [registry.example.com] } # your registry
loops:
  - name: coverage
    promptFile: PROMPT.md
    limits: { passes: 10, budgetUsd: 10, duration: 3h }
    protect:
      - src
      - { path: test, allowNew: true }
    checks:
      - run: npx vitest run --reporter=default --reporter=junit --outputFile=junit.xml
        report: junit.xml
      - score: >-
          npx vitest run --coverage --coverage.include='src/**' --coverage.reporter=json-summary &&
          node -p "require('./coverage/coverage-summary.json').total.lines.pct"
        improveBy: 1
      - review: Each new test asserts behaviour that a user relies on, and would fail if that behaviour broke.
merge:
  into: nightly-coverage
