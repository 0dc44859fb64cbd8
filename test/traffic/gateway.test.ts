import { test } from "vitest";
import { GRPC_ROUTES, HTTP_ROUTES } from "./gateway-routes.ts";
import { expectOneRule } from "./one-rule.ts";

test("a split of an HTTPRoute changes which Service answers, and nothing else", () =>
  expectOneRule(HTTP_ROUTES));

test("a split of a GRPCRoute changes which Service answers, and nothing else", () =>
  expectOneRule(GRPC_ROUTES));
