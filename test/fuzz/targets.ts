import { GUARD_TARGETS } from "./guards.ts";
import { OBJECT_TARGETS } from "./objects.ts";
import { PROCESS_TARGETS } from "./process.ts";

export const TARGETS = Object.entries({ ...OBJECT_TARGETS, ...GUARD_TARGETS, ...PROCESS_TARGETS });
