import { output, until } from "../chaos/cluster.ts";

/** A yard or a cluster. */
interface Site {
  containers(): Promise<{ Id: string }[]>;
}

/** A check that waits for the test to say how it ends. A judge has no network, so the answer goes through the engine. */
export function heldCheck(name: string) {
  const [waiting, answer] = [`/tmp/waiting-${name}`, `/tmp/answer-${name}`];
  const judgeWhere = (site: Site, script: string) =>
    until(`the check ${name}`, async () => {
      for (const { Id } of await site.containers()) if (await succeedsIn(Id, script)) return Id;
    });
  return {
    run: `rm -f ${answer}; touch ${waiting}; until [ -s ${answer} ]; do sleep 0.1; done; exit $(cat ${answer})`,
    reached: (site: Site) => judgeWhere(site, `test -e ${waiting}`),
    async answer(site: Site, status: number) {
      await succeedsIn(await judgeWhere(site, `rm ${waiting}`), `echo ${status} > ${answer}`);
    },
  };
}

function succeedsIn(container: string, script: string) {
  return output("docker", ["exec", container, "sh", "-c", script]).then(
    () => true,
    () => false,
  );
}
