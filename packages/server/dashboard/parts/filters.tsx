import type { SummaryRow } from "@spotcheck/core";
import type { ComponentChildren, VNode } from "preact";
import { get } from "../api.js";
import { dateTime } from "../format.js";
import { useLoad } from "../hooks.js";
import { href, type Params } from "../location.js";
import type { PageProps } from "../pages/page.js";
import { PERIODS, queryOf } from "../period.js";

type Option = readonly [value: string, name: string];

const FACETS = [
  ["tenantId", "Tenant"],
  ["agentName", "Agent"],
  ["judge", "Judge"],
] as const;

interface SelectProps {
  readonly label: string;
  readonly value: string | undefined;
  readonly options: readonly Option[];
  onChange(value: string): void;
}

export function Select({ label, value = "", options, onChange }: SelectProps): VNode {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <label>
      {label}
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The fixed span that a link from an alert or a chart has set. */
function spanName({ from, to }: Params): string {
  const [start, end] = [from, to].map((time) => time && dateTime(+new Date(Number(time) || time)));
  if (start && end) return `${start} to ${end}`;
  return start ? `Since ${start}` : `Until ${end}`;
}

interface Props extends PageProps {
  readonly title: string;
  readonly page: string;
  readonly children?: ComponentChildren;
}

/** A page's heading, with the filters that it keeps in the URL. */
export function Filters({ title, page, params, session, children }: Props): VNode {
  const { window, from, to } = params;
  const period = queryOf({ window, from, to });
  const { data: rows = [] } = useLoad(() => get<SummaryRow[]>("summary", period), period);
  const change = (changes: Params): void => {
    location.hash = href(page, { ...params, ...changes });
  };

  const periods = PERIODS.map(({ window, name }): Option => [window, name]);
  return (
    <header class="heading">
      <h1>{title}</h1>
      <search class="filters">
        {FACETS.map(([field, label]) => {
          const names = [...new Set(rows.map((row) => row[field] ?? ""))].sort();
          const hasOneTenant = session.tenantId !== null || (names.length < 2 && !params.tenantId);
          if (field === "tenantId" && hasOneTenant) return null;
          return (
            <Select
              key={field}
              label={label}
              value={params[field]}
              options={[["", "All"], ...names.map((name): Option => [name, name])]}
              onChange={(value) => change({ [field]: value, version: undefined })}
            />
          );
        })}
        <Select
          label="Time"
          value={window}
          options={window ? periods : [["", spanName(params)], ...periods]}
          onChange={(window) => change({ window, from: undefined, to: undefined })}
        />
        {children}
      </search>
    </header>
  );
}
