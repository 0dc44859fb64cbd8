import { attempt, Problem } from "../api/problem.ts";

/** Undefined if the user may not read it. Someone who may read only Releases still sees those. */
export function readable<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof Problem ? undefined : result;
}
