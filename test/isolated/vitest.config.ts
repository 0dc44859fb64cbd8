import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/isolated/*.test.ts"],
    globalSetup: "test/isolated/global-setup.ts",
    pool: "threads",
    testTimeout: 400_000,
    hookTimeout: 400_000,
  },
});
