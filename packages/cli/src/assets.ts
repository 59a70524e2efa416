import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here: string = dirname(fileURLToPath(import.meta.url));
const isSource: boolean = import.meta.url.endsWith(".ts");

/** The root of the `loopyard` package, which holds dist/, docker/, examples/ and package.json. */
export const assetsDir: string = isSource ? join(here, "../../..") : dirname(here);
