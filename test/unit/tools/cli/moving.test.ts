import { expect, test, vi } from "vitest";
import { movingCommands } from "../../../../src/tools/cli/moving.ts";
import { give } from "../../../../src/tools/cli/run/give.ts";

vi.mock("../../../../src/tools/cli/run/give.ts", () => ({ give: vi.fn() }));

test.each([
  ["jump shop 3 --step 1", { to: 3, step: 1, timeout: 10_000 }],
  ["promote shop --full --skip-checks -o json", { full: true, skipChecks: true, output: "json" }],
  ["pause shop --timeout 1s --reason lunch", { timeout: 1000, reason: "lunch" }],
  ["undo shop --release 7", { release: 7 }],
])("`sluice %s` gives the command with its own arguments and flags", async (line, flags) => {
  const [action, ...words] = line.split(" ");
  const command = movingCommands().find((each) => each.name() === action);
  await command.parseAsync(words, { from: "user" });
  expect(give).toHaveBeenLastCalledWith("shop", action, expect.objectContaining(flags));
});
