version: 1
name: migration
parallel: 4
defaults:
  setup: { run: npm ci, network: [registry.example.com] } # your registry
loops:
  - name: typescript
    promptFile: PROMPT.md
    plan: { file: tasks.yaml, split: true }
    limits: { budgetUsd: 40 }
    protect: [test, tsconfig.json]
    checks:
      - npx tsc --noEmit
      - run: npx vitest run --reporter=default --reporter=junit --outputFile=junit.xml
        report: junit.xml
