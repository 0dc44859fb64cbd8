// Whoever reaches the API acts with the user's kubeconfig. This keeps out other pages and other local users.

import { randomBytes, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

/** Any port is accepted, so that the page works through a forwarded one. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

export function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

export function isSecret(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Checking Host stops DNS rebinding. Checking Origin stops every other page, also one on another local port. */
export const ownPageOnly: MiddlewareHandler = async (context, next) => {
  const { host = "", origin } = context.req.header();
  if (!LOOPBACK_HOST.test(host))
    return context.text("the dashboard answers only as 127.0.0.1 or localhost", 403);
  if (origin !== undefined && origin !== `http://${host}`)
    return context.text("the dashboard answers only its own page", 403);
  context.header("Cache-Control", "no-store");
  return next();
};

/** The token is sent in a header, since a cookie would go to every port of this machine. */
export function requireToken(token: string): MiddlewareHandler {
  return async (context, next) =>
    isSecret(context.req.header("authorization") ?? "", `Bearer ${token}`)
      ? next()
      : context.text("the token is missing or old: open the address that sluice printed", 401);
}

/** The page loads nothing from elsewhere, cannot be framed, and cannot turn text into markup. */
export const strictHeaders = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
});
