// A step's matches as canary annotations. Each function throws a `Problem` for a match that its controller would
// misread.

import { Problem } from "../../core/problem.ts";
import type { RequestMatch, ValueMatch } from "../../core/split.ts";
import { patternOf, spelledForNginx } from "./patterns.ts";

export type Annotations = Record<string, string>;

export const NGINX = "nginx.ingress.kubernetes.io/";
export const ALB = "alb.ingress.kubernetes.io/";
export const MSE = "mse.ingress.kubernetes.io/";

/** A header of this name stands for the cookie that its value names, set to `always`. */
export const COOKIE = "canary-by-cookie";

/**
 * The annotations can test one header, one query parameter and one cookie. The first two may have several alternative
 * values.
 */
interface TestedFields {
  header?: TestedField;
  query?: TestedField;
  cookie?: string;
}

interface TestedField {
  name: string;
  tests: ValueMatch[];
}

/** ingress-nginx tries the header, and then the cookie. */
export function nginxMatches(matches: RequestMatch[]): Annotations {
  const { header, cookie } = testedFields(matches);
  if (!header) return byCookie(NGINX, cookie);
  if (!/^[\w-]+$/.test(header.name))
    throw new Problem(`nginx drops the header ${header.name}; use letters, digits and hyphens`);
  // It drops a value with any other character, and trims spaces.
  const value = onlyValue(header, /^(?! )[-\w.~/: ]+(?<! )$/);
  const key = `${NGINX}canary-by-header`;
  return {
    ...byCookie(NGINX, cookie),
    [key]: header.name,
    ...(value
      ? { [`${key}-value`]: value }
      : { [`${key}-pattern`]: spelledForNginx(patternOf(header.tests)) }),
  };
}

/**
 * For Higress, and for MSE, which is built on it. Higress reads `-value` as a pattern, and also accepts the value
 * `always`. So a header is always tested by `-pattern`. Higress puts `.*` around that, so the pattern is wrapped in a
 * group.
 */
export function higressMatches(matches: RequestMatch[]): Annotations {
  const { header, query, cookie } = testedFields(matches);
  if (cookie && (header || query)) throw cookieBesideOthers();
  if (header && query && matches.length > 1)
    throw new Problem("a request has to meet both its header and its query parameter; give one match");
  const grouped = ({ tests }: TestedField): string => `(?:${patternOf(tests)})`;
  const queryValue = query && onlyValue(query, /^[\w-]+$/);
  return {
    ...byCookie(NGINX, cookie),
    ...(header && {
      [`${NGINX}canary-by-header`]: header.name,
      [`${NGINX}canary-by-header-pattern`]: grouped(header),
    }),
    ...(query && {
      [`${MSE}canary-by-query`]: query.name,
      [`${MSE}canary-by-query-${queryValue ? "value" : "pattern"}`]: queryValue ?? grouped(query),
    }),
  };
}

/** Alibaba Cloud's ALB makes one rule of the annotations, whose conditions all have to hold. */
export function aliyunMatches(matches: RequestMatch[]): Annotations {
  const { header, cookie } = testedFields(matches);
  if (!header) return byCookie(ALB, cookie);
  if (cookie) throw cookieBesideOthers();
  const value = onlyValue(header, /^(?!.*[*?])[ -~]{1,128}$/);
  if (!value)
    throw new Problem("it compares a header with one value, of up to 128 ASCII characters but * and ?");
  return { [`${ALB}canary-by-header`]: header.name, [`${ALB}canary-by-header-value`]: value };
}

function testedFields(matches: RequestMatch[]): TestedFields {
  for (const { headers = [], queryParams = [] } of matches) {
    if (headers.length + queryParams.length === 0) throw new Problem("a match has to test something");
    if (headers.length > 1) throw noRoom("header in a match");
    if (queryParams.length > 1) throw noRoom("query parameter in a match");
  }
  const headers = matches.flatMap((match) => match.headers ?? []);
  const cookies = headers.filter(({ name }) => name === COOKIE);
  const plain = headers.filter(({ name }) => name !== COOKIE);
  const queries = matches.flatMap((match) => match.queryParams ?? []);
  const requireOne = (subject: string, names: string[]): void => {
    if (new Set(names).size > 1) throw noRoom(`${subject} in a step`);
  };
  requireOne(
    "cookie",
    cookies.map(({ value }) => value),
  );
  requireOne(
    "header",
    plain.map(({ name }) => name.toLowerCase()),
  );
  requireOne(
    "query parameter",
    queries.map(({ name }) => name),
  );
  const subject = (tests: ValueMatch[]): TestedField | undefined =>
    tests[0] && { name: tests[0].name, tests };
  return { header: subject(plain), query: subject(queries), cookie: cookies[0]?.value };
}

/** The one exact value that the field is tested for, if an annotation can hold it. */
function onlyValue({ tests: [test, ...others] }: TestedField, fits: RegExp): string | undefined {
  return others.length === 0 && test?.type === "Exact" && fits.test(test.value) ? test.value : undefined;
}

function byCookie(prefix: string, cookie: string | undefined): Annotations {
  if (cookie === undefined) return {};
  if (/^[\w-]+$/.test(cookie)) return { [prefix + COOKIE]: cookie };
  throw new Problem(`${COOKIE} takes a cookie's name, of letters, digits, - and _`);
}

function noRoom(subject: string): Problem {
  return new Problem(`it has room for one ${subject}; test fewer, or use an HTTPRoute`);
}

function cookieBesideOthers(): Problem {
  return new Problem("it cannot test a cookie beside anything else; give each a step");
}
