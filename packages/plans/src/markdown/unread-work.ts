// Work that a Markdown plan lists without checkboxes. No loop will do it, and the plan may look finished.
import { oneLine, plural } from "@loopyard/core";
import { namesOptionalSection } from "../optional.ts";

export interface Heading {
  depth: number;
  title(): string;
}

/** The plain bullets under one heading. */
interface Section {
  headings: Heading[];
  line: number;
  bullets: number;
}

const WORK_TO_DO =
  /\b(?:remaining|to[\s-]?dos?|next steps?|up next|next up|pending|outstanding|backlog|in progress|not (?:started|done|yet)|unfinished|incomplete|still|left to|missing|open (?:tasks|items|issues|work)|known (?:bugs|issues)|(?:high|medium|low) priority)\b|^\W*(?:next|bugs|tasks)\W*$/i;
const NO_WORK =
  /\b(?:notes?|learn(?:ings|ed)|lessons|references?|links|resources|context|background|overview|summary|decisions|conventions|completed?|done|log|changelog|history|dependencies|parallel|strategy|format|legend)\b/i;
const FINISHED = /✅|✓|✔|~~|\bDONE\b/;
const MOST_SECTIONS = 1_000;
const MOST_WARNINGS = 3;

export class UnreadWork {
  readonly #sections: Section[] = [];

  /** Notes a bullet that has no checkbox on it, around it or inside it. */
  add(headings: Heading[], line: number, text: string): void {
    if (FINISHED.test(text)) return;
    const last = this.#sections.at(-1);
    if (last?.headings === headings) last.bullets++;
    else if (this.#sections.length < MOST_SECTIONS) this.#sections.push({ headings, line, bullets: 1 });
  }

  /** While tasks are open, only a heading that speaks of work to do is doubted. After that, any that does not rule it out. */
  warnings(file: string, allDone: boolean): string[] {
    const titled = this.#sections
      .filter(({ headings }) => !headings.some(({ title }) => namesOptionalSection(title())))
      .map(({ headings, ...section }) => {
        // The document's title, which may well be "TODO", says nothing of a section under it.
        const telling = headings.length > 1 ? headings.filter(({ depth }) => depth > 1) : headings;
        return { ...section, titles: telling.map(({ title }) => title()) };
      });
    const plain = titled.filter(({ titles }) => titles.some((title) => WORK_TO_DO.test(title)));
    const possible = titled.filter(({ titles }) => allDone && !titles.some((title) => NO_WORK.test(title)));
    return [...new Set([...plain, ...possible])].slice(0, MOST_WARNINGS).map(({ titles, line, bullets }) => {
      const place = titles.length > 0 ? ` under "${oneLine(titles.at(-1) ?? "", 60)}"` : "";
      const fact = bullets === 1 ? "has no checkbox, so it is not a task" : "have no checkbox, so they are not tasks";
      return `${file}:${line}: ${plural(bullets, "bullet")}${place} ${fact}. Write work that is left as "- [ ] title".`;
    });
  }
}
