import { ensure } from "./lock.mjs";
import { canInstall, findProgram, MissingError, run, say } from "./machine.mjs";

/** `programs` maps each program to its Debian package. Installs the missing ones, or says what to install. */
export async function ensurePrograms(programs, purpose) {
  const missing = () => Object.keys(programs).filter((program) => !findProgram(program));
  await ensure(
    "system packages",
    () => missing().length === 0,
    () => {
      const packages = missing().map((program) => programs[program]);
      if (!canInstall) {
        throw new MissingError(
          `${missing().join(" and ")} must be on PATH ${purpose}. On Debian:\n  sudo apt-get install ${packages.join(" ")}`,
        );
      }
      say(`installing system-wide with apt-get, ${purpose}: ${packages.join(", ")}`);
      const env = { DEBIAN_FRONTEND: "noninteractive" };
      run("apt-get", ["update"], { env });
      run("apt-get", ["-o", "DPkg::Lock::Timeout=600", "install", "-y", "--no-install-recommends", ...packages], {
        env,
      });
    },
  );
}
