/** What a check has found: all is well, or something is worth knowing. A check that fails throws. */
export type Finding = string | { note: string };

/** How long a host has to answer. */
export const PROBE_MS = 20_000;
