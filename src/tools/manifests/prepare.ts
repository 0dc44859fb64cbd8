import { groupOf, type KubeObject, sameKind } from "../../core/objects.ts";
import { builtInProfile, COLLA_SET } from "../../workloads/profiles/built-in.ts";
import { type FieldPath, type Profile, readField, writeField } from "../../workloads/profiles/profile.ts";
import {
  profileSpec,
  type WorkloadProfileInput,
  type WorkloadProfileSpec,
} from "../../workloads/profiles/schema.ts";
import { OBJECT_NAME } from "./manifest.ts";

export interface PrepareOptions {
  /** A whole number, from 1. */
  revision: number;
  /** Keep the workload's name, whatever its kind. */
  inPlace?: boolean;
  /** The specs of WorkloadProfiles. They outrank the built-in ones. */
  profiles?: WorkloadProfileInput[];
}

/** A copy of a workload that is named for its revision and switched off, so that applying it changes no pod. */
export function prepare<T extends KubeObject>(workload: T, options: PrepareOptions): T {
  const { revision, profiles = [] } = options;
  if (!Number.isSafeInteger(revision) || revision < 1)
    throw new Error(`the revision must be a whole number from 1, not ${revision}`);
  const { apiVersion, kind, metadata } = workload;
  if (!metadata?.name) throw new Error(`the ${kind} has no metadata.name`);

  const given = profiles.map(checkProfile).find((spec) => sameKind(spec, workload));
  const profile = given ?? builtInProfile(workload);
  const inPlace = options.inPlace || profile?.inPlace;
  // A CollaSet cannot be prepared: what holds it depends on the version of its controller, which no file shows.
  const hold = profile === COLLA_SET ? undefined : switchOf(profile, inPlace);
  if (!hold) {
    const group = groupOf(workload);
    const type = `group "${group}", version "${apiVersion.slice(group ? group.length + 1 : 0)}", kind "${kind}"`;
    const orInPlace =
      switchOf(profile, true) && !inPlace ? ", or hold it by its partition with --in-place" : "";
    throw new Error(
      `cannot pause the workload ${metadata.name} (${type}): write a WorkloadProfile with this apiVersion and kind, and with spec.pause.path and spec.pause.value, and pass it with --profile FILE${orInPlace}`,
    );
  }

  const prepared = structuredClone(workload);
  if (!inPlace) prepared.metadata.name = `${metadata.name}-v${revision}`;
  if (!OBJECT_NAME.test(prepared.metadata.name))
    throw new Error(
      `"${prepared.metadata.name}" is not a valid name: use up to 253 lower-case letters, digits, dashes and dots`,
    );
  requireParents(prepared, hold.path);
  writeField(prepared, hold.path, hold.value);
  return prepared;
}

/**
 * The field that keeps the workload from starting pods. A partition holds back only pods that exist, so it serves
 * only in place.
 */
function switchOf(
  profile: Pick<Profile, "pause" | "partition"> | undefined,
  inPlace = false,
): Profile["pause"] {
  const { pause, partition } = profile ?? {};
  return pause ?? (inPlace && partition ? { path: partition.path, value: partition.hold } : undefined);
}

function requireParents(workload: KubeObject, path: FieldPath): void {
  const names = path.split(".");
  for (let depth = 1; depth < names.length; depth++) {
    const parent = names.slice(0, depth).join(".");
    const value = readField(workload, parent);
    if (value !== undefined && (typeof value !== "object" || Array.isArray(value)))
      throw new Error(`cannot set ${path} in the ${workload.kind}: ${parent} is not an object`);
  }
}

/** The spec with its defaults. No API server has seen it, so a misspelt field is an error here. */
export function checkProfile(input: unknown): WorkloadProfileSpec {
  const { data, error } = profileSpec.safeParse(input);
  const faults = data
    ? unknownFields(input, data, "spec").map((field) => `${field}: there is no such field`)
    : error.issues.map(({ path, message }) => `${["spec", ...path].join(".")}: ${message}`);
  if (data?.pause && !["boolean", "string", "number"].includes(typeof data.pause.value))
    faults.push("spec.pause.value: must be a boolean, a string or a number");
  if (!data || faults.length > 0) throw new Error(`the WorkloadProfile is not valid: ${faults.join("; ")}`);
  return data;
}

function unknownFields(given: unknown, kept: unknown, at: string): string[] {
  if (typeof given !== "object" || given === null) return [];
  return Object.entries(given).flatMap(([name, value]) =>
    Object.hasOwn(kept as object, name)
      ? unknownFields(value, Reflect.get(kept as object, name), `${at}.${name}`)
      : [`${at}.${name}`],
  );
}
