// The words with which people mark work as optional. They have to name the section or the task as a whole:
// "Optional chaining" and "Future of billing" head work that is required.

const LATER = String.raw`(?:optional|future|nice[\s-]to[\s-]haves?|stretch|bonus(?=\s+\p{L})|deferred|out[\s-]of[\s-]scope)`;
const WORK =
  "(?:tasks?|work|items?|features?|enhancements?|improvements?|ideas?|extras?|goals?|steps?|phases?|polish|" +
  "follow-ups?|extensions?|additions?|considerations?|added tasks)";
const LABEL = new RegExp(String.raw`^\P{L}*${LATER}(?:\s+${LATER})?(?:\s+${WORK})?\P{L}*$`, "iu");
const NUMBERING = /^\P{L}*(?:phase|part|step|stage|milestone|sprint|priority|p)\s*\d[\w.]*\s*[:.)–—-]?/iu;
const SEPARATOR = /[:;(/,–—]|\s-\s/;
/** A label comes in a short title, and long ones are not worth searching. */
const LONGEST = 500;

const isLabel = (text = ""): boolean => LABEL.test(text);

/** "Future, Stream" and "positional/optional" name what the work is about. "P3, optional" does not. */
function listsThings(text: string): boolean {
  const isThing = (part: string): boolean =>
    /^\s*\p{L}+\s*$/u.test(part) && !isLabel(part) && !/^\s*(?:later|low|recommended|advanced|backlog)\s*$/i.test(part);
  return text.split(/[,/]/).some(isThing);
}

/** "Future work", "Phase 4: Nice to have", "Themes (Optional Enhancement)" or "Themes - optional". */
export function namesOptionalSection(heading: string): boolean {
  const title = heading.slice(0, LONGEST);
  const brackets = [...title.matchAll(/[([]([^()[\]]*)[)\]]/g)].map(([, inner = ""]) => inner);
  if (brackets.some((inner) => inner.split(SEPARATOR).some((part) => /^\s*required\s*$/i.test(part)))) return false;
  const bracketed = brackets.filter((inner) => !listsThings(inner)).flatMap((inner) => inner.split(SEPARATOR));
  const afterDash = title.split(/[–—]|\s-\s/).at(-1);
  return [title.replace(NUMBERING, "").split(SEPARATOR)[0], afterDash, ...bracketed].some(isLabel);
}

const AT_START = /^[\W\d_]*?(?:T\d+\W+?)?(?:[([][*_]*optional[*_]*[)\]]|optional[*_]*:)/i;
const AT_END = /[([](?:optional|nice[\s-]to[\s-]have|stretch goal)[)\]][*_.]*$/i;

/** "(Optional) Dark mode", "Optional: dark mode" or "Dark mode (optional)". */
export function namesOptionalTask(title: string): boolean {
  return AT_START.test(title.slice(0, 40)) || AT_END.test(title.slice(-40));
}
