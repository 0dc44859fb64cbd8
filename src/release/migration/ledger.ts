import type { Release } from "../schema.ts";

/** `status.ledger` is the same in both formats. */
export function migrateLedger(_draft: Release, _stored: Release): void {}
