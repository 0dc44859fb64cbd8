import { LIMITS, overLimit } from "../../core/limits.ts";

type Counter = "tokens" | "aliased" | "objects";

/** What parsing has used so far. One budget covers all files, or many small files would multiply each limit. */
export class ParseBudget {
  readonly #used: Record<Counter, number> = { tokens: 0, aliased: 0, objects: 0 };

  /** The refusal, once the limit is passed. */
  use(resource: Counter, amount = 1): string | undefined {
    this.#used[resource] += amount;
    return this.#used[resource] > LIMITS[resource].most ? overLimit(LIMITS[resource]) : undefined;
  }
}
