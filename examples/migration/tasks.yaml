tasks:
  - title: Convert src/util to TypeScript
    parallel_group: 1
    completed: false
  - title: Convert src/models to TypeScript
    description: Export a type for each record, since the routes and jobs will need them.
    parallel_group: 1
    completed: false
  - title: Convert src/routes to TypeScript
    parallel_group: 2
    completed: false
  - title: Convert src/jobs to TypeScript
    parallel_group: 2
    completed: false
