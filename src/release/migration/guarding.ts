import type { Release } from "../schema.ts";

/** `status.guarding` is the same in both formats. */
export function migrateGuarding(_draft: Release, _stored: Release): void {}
