/** Something in the cluster that a person has to put right. Its message goes into status as it is. */
export class Problem extends Error {
  override readonly name = "Problem";
}

/** An object that a user has named is not there. */
export function notFound(title: string, namespace: string): Problem {
  return new Problem(`${title} does not exist in namespace ${namespace}: create it, or correct its name`);
}

/** The result of `compute`, or the `Problem` that it ran into. */
export function attempt<T>(compute: () => T): T | Problem {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** Undefined if the user may not read it. Someone who may read only Releases still sees those. */
export function readable<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof Problem ? undefined : result;
}
