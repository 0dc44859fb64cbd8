import type { Release } from "../schema.ts";

/** `spec.plan` is the same in both formats. */
export function migratePlan(_draft: Release, _stored: Release): void {}
