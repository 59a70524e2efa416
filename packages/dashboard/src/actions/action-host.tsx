import type { ActionReply } from "@loopyard/core";
import { createContext, type ReactNode, use, useCallback, useEffect, useState } from "react";
import { refresh } from "../api/queries.ts";
import { API, post } from "../api/request.ts";
import { ActionDialog } from "./action-dialog.tsx";
import type { Action } from "./actions.ts";

const TOAST_MS = 8_000;
const Begin = createContext<(action: Action) => void>(() => {});

/** Holds the dialog and the reply above the pages, since an action often removes the button that began it. */
export function ActionHost({ children }: { children: ReactNode }): ReactNode {
  const [asking, setAsking] = useState<Action>();
  const [toast, setToast] = useState<{ message: string; failed?: boolean }>();

  const send = useCallback(async (action: Action, values?: object): Promise<void> => {
    const reply: ActionReply = await (await post(API + action.path, { ...action.body, ...values })).json();
    setToast(reply);
    void refresh();
  }, []);
  const begin = useCallback(
    (action: Action): void => {
      if (action.form) setAsking(action);
      else send(action).catch(({ message }: Error) => setToast({ message, failed: true }));
    },
    [send],
  );
  useEffect(() => {
    if (!toast || toast.failed) return;
    const timer = setTimeout(() => setToast(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <Begin value={begin}>
      {children}
      {asking && <ActionDialog action={asking} send={send} onClose={() => setAsking(undefined)} />}
      <div role="status">
        {toast && (
          <p className={toast.failed ? "toast failed" : "toast"}>
            <span>{toast.message}</span>
            <button type="button" aria-label="Dismiss" onClick={() => setToast(undefined)}>
              ×
            </button>
          </p>
        )}
      </div>
    </Begin>
  );
}

/** `of` names the loop for a screen reader, where a page has the buttons of several. */
export function Actions({
  actions,
  of,
  children,
}: {
  actions: Action[];
  of?: string;
  children?: ReactNode;
}): ReactNode {
  const begin = use(Begin);
  return (
    <div className="actions">
      {children}
      {actions.map((action) => (
        <button
          // Pause and Resume are one button, so that it keeps the focus.
          key={action.label.replace(/^Resume$/, "Pause")}
          type="button"
          className={`button ${action.tone ?? ""}`}
          aria-label={of && `${action.label} ${of}`}
          onClick={() => begin(action)}
        >
          {action.label}
        </button>
      ))}
    </div>
  );
}
