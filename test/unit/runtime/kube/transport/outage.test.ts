import fc from "fast-check";
import { expect, test } from "vitest";
import { Outage } from "../../../../../src/runtime/kube/transport/outage.ts";

function spellAfter(...outages: [begin: number, end: number][]) {
  const outage = new Outage();
  outage.end(0);
  for (const [begin, end] of outages) {
    outage.begin(begin);
    outage.begin(end);
    outage.end(end);
  }
  outage.end(1e9);
  return outage.blindSpell(1e9);
}

test("a client that always connected knows of no blind spell", () => {
  expect(spellAfter()).toBeUndefined();
});

test("the spell outlasts any informer that backs off as client-go does, and ends within two minutes", () => {
  const jitters = fc.infiniteStream(fc.double({ min: 1, max: 2, noNaN: true }));
  fc.assert(
    fc.property(fc.nat(200_000), jitters, (length, jitter) => {
      let [time, tries] = [0, 0];
      const backOff = () => (time += Math.min(800 * 2 ** tries++, 30_000) * jitter.next().value);
      while (time <= length) backOff();
      const { until } = spellAfter([0, length]);
      expect(backOff()).toBeLessThanOrEqual(until + 1e-6);
      expect(until).toBeLessThanOrEqual(length + 120_000);
    }),
    { seed: 1 },
  );
});

test("outages are one if the second begins before the others are back", () => {
  expect(spellAfter([0, 1000], [5000, 6000])).toEqual(spellAfter([0, 6000]));
  expect(spellAfter([0, 1000], [50_000, 51_000])).toEqual({ from: 50_000, until: 61_800 });
});
