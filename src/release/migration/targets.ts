import type { Release } from "../schema.ts";

/** `spec.targets` is the same in both formats. */
export function migrateTargets(_draft: Release, _stored: Release): void {}
