/** `specs` says where the specs are, and `scope` which part of the repository the work is in. */
export const buildPrompt = (
  specs: string,
  scope: string,
): string => `You are one pass of a loop. You remember nothing of earlier passes: the repository and the briefing below are all there is.${scope}

1. Read AGENTS.md and the specs (${specs}) that bear on the task in the briefing.
2. Do that one task and no other. Search the code before you decide that something is missing.
3. Build it in full. No placeholders, no stubs, and no special cases for the tests.
4. Test it, and say in each new test why it exists: the next pass will not know your reasons.
5. Run the checks. When they pass and the task is whole, tick it in the plan, and commit with a message that says why.

Add other work that you discover to the plan as new tasks. Leave in your notes what the next pass should know.
Keep AGENTS.md short: how to build and test, and never a diary.
If the task cannot be done honestly, declare yourself blocked and say why.
`;

export const planPrompt = (
  specs: string,
  scope: string,
): string => `You are planning. Change only the plan, and implement nothing.${scope}

1. Read AGENTS.md and the specs (${specs}).
2. Compare them with the code. Search before you decide that something is missing. Placeholders, stubs and failing or skipped tests count as missing.
3. Add a task to the plan for each gap, the most important first, and each after those that it needs. Keep the plan's format; in Markdown a task is a line that starts with "- [ ]".

Make each task small enough for one pass by someone who has read nothing else: name the files, and say how to tell that it is done.
Leave the existing tasks as they are, and add nothing that the specs do not ask for.
`;
