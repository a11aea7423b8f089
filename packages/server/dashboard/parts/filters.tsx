import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Choices } from "../../src/views/view.js";
import { get, type Session } from "../api.js";
import { dateTime } from "../format.js";
import { useLoad } from "../hooks.js";
import { href, METADATA, type Params } from "../location.js";
import { PERIODS, queryOf } from "../period.js";
import { Choice, type Option, Select } from "./fields.js";

const REFRESH_MS = 15_000;
const NONE = { values: [], more: false };
const COMMON = ["tenantId", "agentName", "judge", "window", "from", "to"];

/** The fixed span that a link from an alert or a chart has set. */
function spanName({ from, to }: Params): string {
  const [start, end] = [from, to].map((time) => time && dateTime(+new Date(Number(time) || time)));
  if (start && end) return `${start} to ${end}`;
  return start ? `Since ${start}` : `Until ${end}`;
}

interface Props {
  readonly title: string;
  readonly page: string;
  readonly params: Params;
  readonly session: Session;
  /** The parameters that the page has a control for: among the children, or `groupBy`. */
  readonly own?: readonly string[];
  readonly children?: ComponentChildren;
}

/** A page's heading, with the filters that it keeps in the URL. None there goes unshown. */
export function Filters({ title, page, params, session, own = [], children }: Props): VNode {
  const { window, from, to } = params;
  const { data: choices } = useLoad(
    () => get<Choices>("choices", queryOf({ window, from, to })),
    [params, session.latestAt],
    () => REFRESH_MS,
  );
  const [added, setAdded] = useState("");
  const change = (changes: Params): void => {
    location.hash = href(page, { ...params, ...changes });
  };

  const offered = new Map(Object.entries(choices?.metadata ?? {}));
  const keys = [...offered.keys()].map((key): Option => [METADATA + key, key]);
  const given = Object.keys(params).filter((name) => params[name]);
  const inUse = [...new Set([...given, added])].filter((name) => name.startsWith(METADATA));
  const unused = keys.filter(([name]) => !params[name]);
  const others = given.filter((name) => ![...COMMON, ...own, ...inUse].includes(name));
  const hasTenants = !session.tenantId && (params.tenantId || choices?.tenantId.values[1]);
  const periods = PERIODS.map(({ window, name }): Option => [window, name]);

  const choice = (field: "tenantId" | "agentName" | "judge", label: string): VNode => (
    <Choice
      label={label}
      value={params[field]}
      {...(choices?.[field] ?? NONE)}
      onChange={(value) => change({ [field]: value, version: undefined })}
    />
  );
  return (
    <header class="heading">
      <h1>{title}</h1>
      <search class="filters">
        {hasTenants && choice("tenantId", "Tenant")}
        {choice("agentName", "Agent")}
        {choice("judge", "Judge")}
        <Select
          label="Time"
          value={window}
          options={window ? periods : [["", spanName(params)], ...periods]}
          onChange={(window) => change({ window, from: undefined, to: undefined })}
        />
        {keys.length > 0 && (
          <Select
            label="Metadata"
            value={params[added] ? "" : added}
            options={[["", "Filter by…"], ...unused]}
            onChange={setAdded}
          />
        )}
        {inUse.map((name) => (
          <Choice
            key={name}
            label={name.slice(METADATA.length)}
            value={params[name]}
            {...(offered.get(name.slice(METADATA.length)) ?? NONE)}
            onChange={(value) => change({ [name]: value })}
          />
        ))}
        {others.map((name) => (
          <Choice
            key={name}
            label={name}
            value={params[name]}
            {...NONE}
            onChange={(value) => change({ [name]: value })}
          />
        ))}
        {own.includes("groupBy") && (keys.length > 0 || params.groupBy) && (
          <Select
            label="Group by"
            value={params.groupBy}
            options={[["", "Nothing"], ...keys]}
            onChange={(groupBy) => change({ groupBy })}
          />
        )}
        {children}
      </search>
    </header>
  );
}
