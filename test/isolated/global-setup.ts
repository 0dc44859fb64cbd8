import { testClusterOptions } from "../support/cluster/cluster-options.ts";
import setup from "../support/cluster/global-setup.ts";
import { GRPC_PORT } from "./grpc.ts";

export default (project) => setup(project, { ...testClusterOptions(), h2cPort: GRPC_PORT });
