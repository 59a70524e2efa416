/** Shell that sets `$task` to the title of the pass's task, and `$id` to its id. */
export const READ_TASK = `line=$(grep -m1 ' (id: ' "$LOOPYARD_PROMPT_FILE"); task=\${line% (id: *}; id=\${line##*(id: }; id=\${id%)}`;

/** Shell that ticks the box with this title. */
export const tickBox = (file: string, title = "$task") => `sed -i "s/\\[ \\] ${title}$/[x] ${title}/" ${file}`;

/** Shell that ticks a task in JSON that has one task a line. */
export const tickRow = (file: string, text: string) => `sed -i "/${text}/s/false/true/" ${file}`;

export const jsonRows = (rows: object[]) => `[\n${rows.map((row) => `  ${JSON.stringify(row)}`).join(",\n")}\n]`;
