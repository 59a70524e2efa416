// Where things are, as seen from inside a container.
export const WORKSPACE = "/workspace";
export const HOME = "/home/loopyard";
/**
 * Left to itself, pnpm puts its store in the workspace if the workspace is a mount. prepare-image.sh has this path too.
 */
export const PNPM_STORE = `${HOME}/.local/share/pnpm/store`;
export const EXCHANGE = "/loopyard";

/** Below the range that the kernel hands out, and not the port of any well-known server. */
export const GATEWAY_PORT = 17_717;
export const GATEWAY_URL = `http://127.0.0.1:${GATEWAY_PORT}`;

/** Where the volume in which a setup ran is mounted afterwards. */
export const SETUP_VOLUME = "/opt/loopyard/workspace";
export const RUNTIME_VOLUME = "/opt/loopyard/runtime";
export const AGENT_VOLUME = "/opt/loopyard/agent";
/** A volume's content appears under this name all at once, by a rename. */
export const CONTENT = "kit";
export const NODE = `${RUNTIME_VOLUME}/${CONTENT}/node`;
export const LOADER = `${RUNTIME_VOLUME}/${CONTENT}/loader`;
export const LIBRARIES = `${RUNTIME_VOLUME}/${CONTENT}/lib`;
export const SHIM = `${RUNTIME_VOLUME}/${CONTENT}/shim.cjs`;
export const AGENT_DIR = `${AGENT_VOLUME}/${CONTENT}`;
