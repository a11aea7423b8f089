import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";

/** True in the report, which has no script and no other page to link to. */
export const IsReport = createContext(false);

export function Link(props: { href: string; class?: string; children: ComponentChildren }): VNode {
  return useContext(IsReport) ? (
    <span class={props.class}>{props.children}</span>
  ) : (
    <a {...props} />
  );
}
