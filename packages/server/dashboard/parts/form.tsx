import type { ComponentChildren, VNode } from "preact";
import type { Action } from "../hooks.js";
import { Problem } from "./states.js";

interface Props {
  readonly class: string;
  readonly action: Action;
  readonly children: ComponentChildren;
  /** Gets the named fields, and the button that was pressed. */
  onSubmit(fields: Record<string, string>): Promise<void>;
}

export function Form({ action, onSubmit, children, ...rest }: Props): VNode {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement, event.submitter);
    action.run(() => onSubmit(Object.fromEntries(fields) as Record<string, string>));
  }
  return (
    <form {...rest} onSubmit={submit}>
      {children}
      <Problem error={action.error} />
    </form>
  );
}
