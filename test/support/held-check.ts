import { output, until } from "../chaos/cluster.ts";

/** A yard or a cluster. */
interface HasContainers {
  containers(): Promise<{ Id: string }[]>;
}

/** A check that waits for the test to say how it ends. A judge has no network, so the answer goes through the engine. */
export function heldCheck(name: string) {
  const [waiting, answer] = [`/tmp/waiting-${name}`, `/tmp/answer-${name}`];
  const judgeWhere = (yard: HasContainers, script: string) =>
    until(`the check ${name}`, async () => {
      for (const { Id } of await yard.containers()) if (await succeedsIn(Id, script)) return Id;
    });
  return {
    run: `rm -f ${answer}; touch ${waiting}; until [ -s ${answer} ]; do sleep 0.1; done; exit $(cat ${answer})`,
    reached: (yard: HasContainers) => judgeWhere(yard, `test -e ${waiting}`),
    async answer(yard: HasContainers, status: number) {
      await succeedsIn(await judgeWhere(yard, `rm ${waiting}`), `echo ${status} > ${answer}`);
    },
  };
}

function succeedsIn(container: string, script: string) {
  return output("docker", ["exec", container, "sh", "-c", script]).then(
    () => true,
    () => false,
  );
}
