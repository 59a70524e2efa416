import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useId, useRef } from "react";
import type { Action, Field } from "./actions.ts";

interface Props {
  action: Action;
  send(action: Action, values: object): Promise<void>;
  onClose(): void;
}

export function ActionDialog({ action, send, onClose }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { title, text, fields = [] } = action.form ?? {};
  const close = (): void => dialog.current?.close();
  const { mutate, error, isPending } = useMutation({
    mutationFn: (data: FormData) => send(action, valuesOf(fields, data)),
    onSuccess: close,
  });
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          mutate(new FormData(event.currentTarget));
        }}
      >
        <h2 id={titleId}>{title}</h2>
        <p className="muted">{text}</p>
        {fields.map((field) => (
          <Input key={field.name} field={field} />
        ))}
        {error && (
          <p role="alert" className="notice red">
            {error.message}
          </p>
        )}
        <div className="actions">
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" className={`button primary ${action.tone ?? ""}`} disabled={isPending}>
            {action.label}
          </button>
        </div>
      </form>
    </dialog>
  );
}

function Input({ field: { name, label, kind, hint, initial, required } }: { field: Field }): ReactNode {
  const id = useId();
  const common = { id, name, required, defaultValue: initial, "aria-describedby": `${id}-hint` };
  const step = kind === "count" ? 1 : 0.01;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {kind === "text" ? (
        <textarea {...common} rows={5} maxLength={4000} />
      ) : (
        <input {...common} type="number" min={step} step={step} />
      )}
      <small id={`${id}-hint`}>{hint}</small>
    </div>
  );
}

function valuesOf(fields: Field[], data: FormData): object {
  return Object.fromEntries(
    fields.map(({ name, kind }) => [name, kind === "text" ? data.get(name) : Number(data.get(name)) || undefined]),
  );
}
