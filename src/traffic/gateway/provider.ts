import { GRPC_ROUTE, HTTP_ROUTE } from "../../core/kinds.ts";
import { inPlaceRouter } from "../in-place.ts";
import type { RouterProvider } from "../router.ts";
import { GRPC_ROUTE_ABILITIES, HTTP_ROUTE_ABILITIES } from "./abilities.ts";
import { gatewayEditor } from "./editor.ts";
import { findGatewayRoutes } from "./find.ts";

export const GATEWAY_API: RouterProvider = {
  kinds: [HTTP_ROUTE, GRPC_ROUTE],
  abilities: [HTTP_ROUTE_ABILITIES, GRPC_ROUTE_ABILITIES],
  resources: {
    edited: ["httproutes.gateway.networking.k8s.io", "grpcroutes.gateway.networking.k8s.io"],
    copied: ["backendtlspolicies.gateway.networking.k8s.io", "referencegrants.gateway.networking.k8s.io"],
    observed: ["tlsroutes", "tcproutes", "udproutes"].map((plural) => `${plural}.gateway.networking.k8s.io`),
  },
  router: (route, context) => inPlaceRouter(route, gatewayEditor(route, context), context),
  find: findGatewayRoutes,
};
