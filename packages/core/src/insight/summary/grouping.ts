import { z } from "zod";
import type { Result } from "../../contracts/result.js";
import type { GroupKey, SummaryRow } from "../../contracts/summary.js";

const FIELDS = ["tenantId", "agentName", "judge", "version", "origin"] as const;
const METADATA = "metadata.";

/** What the results of one row share. */
export type Group = Pick<SummaryRow, (typeof FIELDS)[number] | "metadata" | "bucketStart">;

export const groupBySchema: z.ZodType<GroupKey[]> = z.array(
  z.union([z.enum(FIELDS), z.templateLiteral([METADATA, z.string().min(1)])], {
    error: `must be one of ${FIELDS.join(", ")}, or a metadata key such as "metadata.release"`,
  }),
);

/** A result, or several that are alike in all that a grouping looks at. */
export type Member = Group & Pick<Result, "completedAt">;

export interface Grouping {
  readonly keys: readonly GroupKey[];
  readonly bucketMs: number | undefined;
  /** Equal for the results of one group. */
  keyOf(result: Member): string;
  groupOf(result: Member): Group;
}

/** The value of a group key in a result, a filter or a row, as text. */
export function valueAt(
  source: { readonly [Field in keyof Group]?: Group[Field] | undefined },
  key: GroupKey,
): string | undefined {
  if (!key.startsWith(METADATA)) return source[key as (typeof FIELDS)[number]];
  const [metadata, name] = [source.metadata ?? {}, key.slice(METADATA.length)];
  return Object.hasOwn(metadata, name) ? String(metadata[name]) : undefined;
}

export function grouping(groupBy: readonly GroupKey[], bucketMs?: number): Grouping {
  const fields = FIELDS.filter((field) => field === "judge" || groupBy.includes(field));
  const metadataKeys = groupBy.filter((key) => key.startsWith(METADATA));
  const keys = [...fields, ...metadataKeys];
  const bucketOf = ({ completedAt }: Member): number | undefined =>
    bucketMs === undefined ? undefined : Math.floor(completedAt / bucketMs) * bucketMs;

  return {
    keys,
    bucketMs,
    keyOf: (result) => JSON.stringify([bucketOf(result), keys.map((key) => valueAt(result, key))]),
    groupOf(result) {
      const metadata = Object.entries(result.metadata ?? {}).filter(([name]) =>
        metadataKeys.includes(`${METADATA}${name}`),
      );
      return {
        ...Object.fromEntries(fields.map((field) => [field, result[field]])),
        judge: result.judge,
        ...(metadataKeys.length > 0 && { metadata: Object.fromEntries(metadata) }),
        ...(bucketMs !== undefined && { bucketStart: bucketOf(result) }),
      };
    },
  };
}

export function compareText(a = "", b = ""): number {
  return a < b ? -1 : Number(a > b);
}

/** Orders rows by their fields, then by their grouped metadata, then by time. */
export function groupOrder(groupBy: readonly GroupKey[]): (a: Group, b: Group) => number {
  const keys = [...FIELDS, ...groupBy];
  return (a, b) => {
    for (const key of keys) {
      const order = compareText(valueAt(a, key), valueAt(b, key));
      if (order !== 0) return order;
    }
    return (a.bucketStart ?? 0) - (b.bucketStart ?? 0);
  };
}
