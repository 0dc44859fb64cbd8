import type { z } from "zod";
import type { Kind, KubeObject } from "../../core/objects.ts";
import type { kindProfile, Partition } from "./schema.ts";

/** Names from the root of an object, joined by dots, such as `spec.replicas`. */
export type FieldPath = string;

/** Where a kind of workload keeps what a release reads and writes. It is plain JSON. */
export type Profile = Omit<KindProfile, keyof Kind | "resource">;

export interface PartitionProfile extends Profile {
  partition: Partition;
}

/** A profile of a known kind. Its paths are those of this API version. */
export type KindProfile = z.infer<typeof kindProfile>;

export function hasPartition<T extends Profile>(profile: T): profile is T & PartitionProfile {
  return profile.partition !== undefined;
}

type Fields = Record<string, unknown>;

/** Undefined when the profile has no such path, or the object no such field. */
export function readField<T>(object: KubeObject, path: FieldPath | undefined): T | undefined {
  const value = path?.split(".").reduce<unknown>((parent, name) => own(parent, name), object);
  return (value ?? undefined) as T | undefined;
}

/** `undefined` removes the field, and the parents that this leaves empty. */
export function writeField(draft: KubeObject, path: FieldPath, value: unknown): void {
  write(draft as object as Fields, path.split("."), value);
}

export function unpause({ pause }: Profile, draft: KubeObject): void {
  if (pause && (pause.resumed !== undefined || readField(draft, pause.path) === pause.value)) {
    writeField(draft, pause.path, pause.resumed);
  }
}

export function parentOf(path: FieldPath): FieldPath {
  return path.slice(0, path.lastIndexOf("."));
}

/** Paths come from users, and must not lead into what every object inherits. */
function own(parent: unknown, name: string): unknown {
  return parent && Object.hasOwn(parent, name) ? (parent as Fields)[name] : undefined;
}

function write(parent: Fields, [name = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    if (value === undefined && own(own(parent, name), rest[0] ?? "") === undefined) return;
    const child = (parent[name] = own(parent, name) ?? {}) as Fields;
    write(child, rest, value);
    if (Object.keys(child).length === 0) delete parent[name];
  } else if (value === undefined) delete parent[name];
  else parent[name] = value;
}
