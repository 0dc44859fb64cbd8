import type { Kind, KubeObject } from "../../core/objects.ts";
import type { Layout, Partition } from "./schema.ts";

/** Names from the root of an object, joined by dots, such as `spec.replicas`. */
export type FieldPath = string;

/** Where a kind of workload keeps what a release reads and writes. It is plain JSON. */
export interface Profile extends Layout {
  /** The value of the label that opts the kind into admission. */
  workloadType: string;
  /** A pod that is removed comes back as the template, whatever the partition says. */
  returnsAsLatest?: true;
}

export interface PartitionProfile extends Profile {
  partition: Partition;
}

/** A profile of a known kind. Its paths are those of this API version. */
export interface KindProfile extends Profile, Kind {
  resource: string;
}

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
