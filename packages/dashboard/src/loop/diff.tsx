import { plural } from "@loopyard/core";
import parseDiff, { type File } from "parse-diff";
import { type ReactNode, useMemo, useState } from "react";
import { usePatch } from "../api/queries.ts";
import { API } from "../api/request.ts";
import { Loaded } from "../ui/loaded.tsx";

const FILES = 50;
const LINES = 400;
const LINE_CHARS = 2_000;
/** Files start open until this many lines are on show. */
const OPEN_LINES = 1_500;

export function Diff({ path, commit }: { path: string; commit: string | null }): ReactNode {
  return <Loaded query={usePatch(path, commit)}>{(patch) => <Patch patch={patch} url={API + path} />}</Loaded>;
}

function Patch({ patch, url }: { patch: string; url: string }): ReactNode {
  const files = useMemo(() => parseDiff(patch), [patch]);
  const isCut = /\n\[The diff is cut.*\n$/.test(patch.slice(-100));
  const [shown, setShown] = useState(FILES);
  if (files.length === 0) return <p className="empty">Nothing changed.</p>;
  let lines = 0;
  return (
    <div className="diff">
      <p className="facts">
        <span>{plural(files.length, "file")}</span>
        <a href={url}>Raw patch</a>
      </p>
      {isCut && <p className="notice amber">This patch is cut at 5 MB. The rest is in git.</p>}
      {files.slice(0, shown).map((file) => {
        const open = lines < OPEN_LINES;
        lines += Math.min(LINES, file.additions + file.deletions);
        // A patch of several landings may have one file more than once.
        return <FileDiff key={`${file.from} ${file.to} ${file.index}`} file={file} startsOpen={open} />;
      })}
      {files.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown + FILES)}>
          Show more files ({files.length - shown} left)
        </button>
      )}
    </div>
  );
}

function FileDiff({ file, startsOpen }: { file: File; startsOpen: boolean }): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const [shown, setShown] = useState(LINES);
  const rows = useMemo(() => (open ? rowsOf(file) : []), [file, open]);
  const { from, to } = file;
  const name = file.deleted ? from : file.new || from === to ? to : `${from} → ${to}`;

  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{name}</code> <span className="muted">{file.new ? "new" : file.deleted && "deleted"}</span>
        <span className="tally">
          <span className="green tinted">+{file.additions}</span> <span className="red tinted">−{file.deletions}</span>
        </span>
      </summary>
      {rows.slice(0, shown).map(({ type, before, after, content }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a patch's lines never move
        <div key={index} className={`line ${type}`} data-before={before} data-after={after}>
          <span>{visible(content)}</span>
        </div>
      ))}
      {open && rows.length === 0 && (
        <p className="empty">No lines to show: it is binary, empty, moved or has a new mode.</p>
      )}
      {rows.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown + 5 * LINES)}>
          Show more lines ({rows.length - shown} left)
        </button>
      )}
    </details>
  );
}

function rowsOf({ chunks }: File): { type: string; content: string; before?: number; after?: number }[] {
  return chunks.flatMap(({ content, changes }) => [
    { type: "hunk", content },
    ...changes.map((change) => {
      if (change.type === "normal") return { ...change, before: change.ln1, after: change.ln2 };
      return { ...change, [change.type === "add" ? "after" : "before"]: change.ln };
    }),
  ]);
}

/** Whoever approves a diff must see the marks that would reorder its text, rather than their effect. */
function visible(line: string): string {
  const cut = line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS)}… (the rest is in the raw patch)` : line;
  return cut.replace(/\p{Bidi_Control}/gu, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`);
}
