// Validation as lists of errors, each of which starts with its field.

export type Errors = string[];

export function unless(holds: unknown, error: string): Errors {
  return holds ? [] : [error];
}

export function at(field: string, errors: Errors): Errors {
  return errors.map((error) => `${field}: ${error}`);
}
