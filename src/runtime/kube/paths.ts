import type { Kind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { apiPath, type Resource } from "./discovery.ts";

/** A collection, an object in it, or a subresource of that. */
export interface ResourcePath extends Kind {
  namespace?: string;
  name?: string;
  subresource?: string;
}

export type Parameters = Record<string, string | number | boolean | undefined>;

export function pathOf(resource: Resource, target: ResourcePath, parameters: Parameters = {}): string {
  const { namespace, name, subresource } = target;
  const scope = resource.namespaced && namespace ? ["namespaces", namespace] : [];
  const segments = [...scope, resource.plural, name, subresource].filter((part) => part !== undefined);
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(parameters)) if (value !== undefined) query.set(key, `${value}`);
  const path = [apiPath(resource.apiVersion), ...segments.map(segment)].join("/");
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}

/** An empty name would address the whole collection, and the API server decodes "%2F" before it routes. */
function segment(text: string): string {
  if (/^\.{0,2}$|[/%]/.test(text)) {
    throw new Problem(
      `"${text}" is not a valid name: it cannot be empty, "." or "..", or contain "/" or "%"`,
    );
  }
  return encodeURIComponent(text);
}
