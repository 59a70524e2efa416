import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";

interface Props<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** What was last fetched stays on show through a failure. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Problem message={query.error.message} /> : <p className="empty loading">Loading…</p>;
}

export function Problem({ message }: { message: string }): ReactNode {
  return (
    <div className="empty">
      <h2 role="alert">{message}</h2>
      <Link href="/">See all runs</Link>
    </div>
  );
}
