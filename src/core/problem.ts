/** Something in the cluster that a person has to put right. Its message goes into status as it is. */
export class Problem extends Error {
  override readonly name = "Problem";
}

/** A wait that ends by itself, as for a controller to see an update. Status shows it only if it lasts. */
export class Waiting extends Problem {}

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

/** Undefined in place of a `Problem`, as when the user may not read something. */
export function readable<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof Problem ? undefined : result;
}
