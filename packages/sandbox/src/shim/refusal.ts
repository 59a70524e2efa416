/** The workspace's files are at fault. The host raises it as an InputError. */
export class Refusal extends Error {}
