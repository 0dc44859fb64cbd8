import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Cases on the cluster mostly wait, so a few more workers than cores pay.
    maxWorkers: 3,
    pool: "threads",
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["test/{unit,docs,faults,fuzz,upstream}/**/*.test.ts"],
          testTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: "model",
          include: ["test/{model,stored,traffic,limits}/**/*.test.ts"],
          testTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: "cluster",
          include: ["test/cluster/**/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
          // After the unit tests, which would take the CPU from the cluster.
          sequence: { groupOrder: 1 },
          maxConcurrency: 5,
          isolate: false,
          testTimeout: 400_000,
          hookTimeout: 400_000,
        },
      },
    ],
  },
});
