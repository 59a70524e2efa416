packages:
  - packages/*
  # It has a package file of its own because npm, installing from a git URL, refuses `workspace:` in the root one.
  - test

# Their install scripts only build optional native speed-ups.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - msgpackr-extract
  - protobufjs
  - ssh2
