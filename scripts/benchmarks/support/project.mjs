// The work that both sides of a comparison are given: each pass adds a line to a file, until it has enough.

export const PROJECT = {
  "agent.sh": 'sleep "$2"\necho line >> "$1.txt"\n',
  "test/check.sh": 'test "$(cat "$1.txt" 2>/dev/null | wc -l)" -ge "$2"\n',
};

export function loopNames(count) {
  return Array.from({ length: count }, (_, index) => `loop-${index + 1}`);
}

export function shell(run) {
  return { kind: "command", run };
}

export function countingLoop(name, { passes = 1, seconds = 0 } = {}) {
  return {
    name,
    prompt: "Add a line.",
    agent: shell(`sh agent.sh ${name} ${seconds}`),
    checks: [`sh test/check.sh ${name} ${passes}`],
    limits: { passes: passes + 10 },
  };
}

/** A loop whose one pass first runs a script. */
export function loopAfter(name, script) {
  return { ...countingLoop(name), agent: shell(`set -e\n${script}\nsh agent.sh ${name} 0`) };
}
