import type { RequestMatch, Split, ValueMatch } from "../core/split.ts";

/** False for a split that leaves every request with the stable version. */
export function reachesCanary(split: Split | undefined): split is Split {
  return split !== undefined && ((split.weight ?? 0) > 0 || alternatives(split).length > 0);
}

/** A split's matches as the API server stores them: defaults filled in, empty lists left out. */
export function alternatives({ matches = [] }: Split): RequestMatch[] {
  const typed = (values: ValueMatch[]): ValueMatch[] =>
    values.map(({ type = "Exact", name, value }) => ({ type, name, value }));
  return matches.map(({ path, headers = [], queryParams = [] }) => ({
    ...(path && { path: { type: path.type ?? "PathPrefix", value: path.value ?? "/" } }),
    ...(headers.length > 0 && { headers: typed(headers) }),
    ...(queryParams.length > 0 && { queryParams: typed(queryParams) }),
  }));
}
