// Tries every case, and prints what came of each beside the limit that it is for.

import { LIMITS } from "../../src/core/limits.ts";
import { CASES } from "./cases.ts";

for (const [name, attempt] of Object.entries(CASES)) {
  const outcome = await Promise.resolve()
    .then(attempt)
    .catch((error: Error) => error.message);
  console.log(JSON.stringify({ name, limit: LIMITS[name], said: JSON.stringify(outcome)?.slice(0, 1000) }));
}
