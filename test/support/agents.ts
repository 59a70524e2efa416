/** An agent that runs a shell script. */
export function shell(run: string) {
  return { kind: "command", run };
}

/** An agent with a script for each pass, from the first. In later passes it does nothing. */
export function byPass(...scripts: string[]) {
  const cases = scripts.map((script, index) => `${index + 1}) ${script}\n;;`);
  return shell(`case "$LOOPYARD_PASS" in\n${cases.join("\n")}\nesac`);
}

/** A loop that is done once its agent has made `NAME.txt`. `before` runs first. */
export function fileLoop(name: string, before = ":", more: object = {}) {
  const agent = shell(`${before}\necho ${name} > ${name}.txt`);
  return { name, prompt: `Make ${name}.txt.`, agent, checks: [`test -f ${name}.txt`], ...more };
}
