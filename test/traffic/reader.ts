// A reader says what a proxy does with a request. It is written from the proxy's spec, and imports nothing from
// src/traffic, so that a router cannot be wrong in the same way.

export interface Request {
  host: string;
  path: string;
  method: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  query: Record<string, string>;
}

export interface Destination {
  /** Absent where the proxy answers by itself, as with a redirect. */
  service?: string;
  /** Of such requests, from 0 to 1. */
  share: number;
  /** The path and the headers that the Service gets. */
  path: string;
  headers: Record<string, string>;
  /** Everything else that applies: port, timeouts, retries, filters, TLS. */
  settings: Record<string, unknown>;
}

/** Given every object of the namespace. No destination means that no route takes the request. */
export type Reader = (objects: any[], request: Request) => Destination[];

/** In Gateway API's shape. An added value joins those that are there, with a comma. */
export function modifyHeaders(headers: Request["headers"], { set = [], add = [], remove = [] }: any = {}) {
  const result = { ...headers };
  for (const { name, value } of set) result[name.toLowerCase()] = value;
  for (const { name, value } of add)
    result[name.toLowerCase()] = [result[name.toLowerCase()], value].filter(Boolean).join(",");
  for (const name of remove) delete result[name.toLowerCase()];
  return result;
}

/** Whether a request meets a match in Gateway API's shape, which is also a step's. */
export function meets(request: Request, { path = {}, headers = [], queryParams = [] }: any): boolean {
  const fits = (actual: string | undefined, { type = "Exact", value }) =>
    actual !== undefined && (type === "Exact" ? actual === value : new RegExp(`^(?:${value})$`).test(actual));
  const { type = "PathPrefix", value = "/" } = path;
  return (
    (type === "PathPrefix"
      ? `${request.path}/`.startsWith(value.replace(/\/?$/, "/"))
      : fits(request.path, { type, value })) &&
    headers.every((test) => fits(request.headers[test.name.toLowerCase()], test)) &&
    queryParams.every((test) => fits(request.query[test.name], test))
  );
}
