import type { Release } from "../schema.ts";

/** `status.progress` is the same in both formats. */
export function migrateProgress(_draft: Release, _stored: Release): void {}
