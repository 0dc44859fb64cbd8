// How a guard says to log in to a server.

import { z } from "zod";
import { isObject } from "../../core/json.ts";

export const secretKey = z.object({ name: z.string().min(1), key: z.string().min(1) });

const header = z.object({
  name: z.string().regex(/^[A-Za-z0-9_.-]+$/),
  value: z.string().optional(),
  secret: secretKey.optional().describe("Holds the value."),
});

/** How to log in to a server, and whom to trust. */
export const access = z.object({
  bearer: secretKey.optional().describe("The Secret key that holds a bearer token."),
  basic: z
    .object({ name: z.string().min(1) })
    .optional()
    .describe("A Secret with the keys username and password."),
  headers: z.array(header).max(16).optional(),
  ca: secretKey.optional().describe("The Secret key that holds the certificates to trust, as PEM."),
});

export type Access = z.infer<typeof access>;

export function secretNames({ bearer, basic, headers = [], ca }: Access): string[] {
  return [bearer, basic, ca, ...headers.map(({ secret }) => secret)].flatMap((ref) => ref?.name ?? []);
}

/** A field whose value may be a credential. */
export type PrivateField = [holder: Record<string, unknown>, field: string];

/** Those of `fields` that are set. */
export function fieldsSet(holder: object | undefined, ...fields: string[]): PrivateField[] {
  if (!isObject(holder)) return [];
  return fields.filter((field) => holder[field] !== undefined).map((field) => [holder, field]);
}

/** The given fields of a server's settings, and then the value of each header. */
export function privateFieldsOf(server: Access | undefined, ...fields: string[]): PrivateField[] {
  const headers = server?.headers ?? [];
  return [...fieldsSet(server, ...fields), ...headers.flatMap((header) => fieldsSet(header, "value"))];
}

export function accessErrors({ bearer, basic, headers = [] }: Access): string[] {
  const unclear = headers.filter(({ value, secret }) => (value === undefined) === (secret === undefined));
  return [
    ...(bearer && basic ? ["set bearer or basic, not both"] : []),
    ...unclear.map(({ name }) => `header ${name} needs either value or secret`),
  ];
}

export function urlErrors(text: string): string[] {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return ["must be a URL that starts with http:// or https://"];
  return url.username || url.password ? ["must not hold a user or password: use basic, with a Secret"] : [];
}

/** Whether a URL's template has a `${...}` before its path. */
export function hasVariableHost(url: string): boolean {
  return /^[^:]*:[/\\\s]*[^/?]*\$\{/.test(url);
}
