import type { Family } from "../family.ts";
import { batchRelease } from "./batch-release/family.ts";
import { handover } from "./handover/family.ts";
import { handoverInPlace } from "./handover/in-place.ts";
import { kusionStack } from "./kusionstack/family.ts";
import { trafficRouting } from "./traffic-routing/family.ts";

export const API_FAMILIES: Family[] = [kusionStack, handover, handoverInPlace, batchRelease, trafficRouting];
