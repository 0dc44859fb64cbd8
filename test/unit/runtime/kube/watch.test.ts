import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { POD } from "../../../../src/core/kinds.ts";
import { parseEvents } from "../../../../src/runtime/kube/watch.ts";

test.each(["null", "3", '{"type":"ERROR"}', '{"type":"ADDED","object":{}}'])(
  "the line %s ends the watch with an error that says so",
  async (line) => {
    await expect(parseEvents(Readable.from([`${line}\n`]), POD).next()).rejects.toThrow("is no event");
  },
);
