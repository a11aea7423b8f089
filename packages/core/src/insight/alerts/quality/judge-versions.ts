import { DAY_MS, MINUTE_MS } from "../../../contracts/clock.js";
import { versionOf } from "../../../contracts/judge/judge.js";
import type { Runtime } from "../../../host/runtime.js";
import { alertKey, readKeys, replace } from "../stored.js";

const KEY = alertKey("judge-versions");
const REFRESH_MS = MINUTE_MS;

/** A version that no process has had for this long is out of use. */
export const RETIRE_AFTER_MS = 5 * MINUTE_MS;

/** When a process last had each version of each judge. */
export type VersionSightings = readonly { judge: string; version: string; at: number }[];

/** Tells the other processes which versions this one has, and learns theirs. */
export async function shareVersions(
  { store, judges }: Runtime,
  now: number,
): Promise<VersionSightings> {
  const [stored] = await readKeys<VersionSightings>(store, [KEY]);
  const known = stored?.value ?? [];
  const own = judges.map((judge) => ({ judge: judge.name, version: versionOf(judge), at: now }));
  const isIn = (list: VersionSightings, { judge, version }: VersionSightings[number]): boolean =>
    list.some((other) => other.judge === judge && other.version === version);
  const fresh = known.filter(({ at }) => now - at < REFRESH_MS);
  if (own.every((sighting) => isIn(fresh, sighting))) return known;

  const all = [...known.filter((other) => !isIn(own, other) && now - other.at < DAY_MS), ...own];
  // A lost race is made good by the next sweep, long before a version counts as retired.
  await store.writeState([replace(stored ?? { key: KEY }, all)]);
  return all;
}

/** True when processes have this judge, and none of them has this version of it. */
export function isReplaced(
  sightings: VersionSightings,
  { judge, version }: { judge: string | null; version: string | null },
  now: number,
): boolean {
  const inUse = sightings.filter((seen) => seen.judge === judge && now - seen.at < RETIRE_AFTER_MS);
  return inUse.length > 0 && inUse.every((seen) => seen.version !== version);
}
