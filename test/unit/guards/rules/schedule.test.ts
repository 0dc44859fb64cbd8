import { Cron } from "croner";
import { expect, onTestFinished, test, vi } from "vitest";
import { whyClosed } from "../../../../src/guards/rules/schedule.ts";

const schedule = {
  timeZone: "Europe/Berlin",
  windows: [{ cron: "0 9 * * MON-FRI", duration: "8h" }],
  freezes: [
    { from: "2026-03-03T00:00:00+01:00", to: "2026-03-04T10:00:00+01:00" },
    { cron: "0 12 * * FRI", duration: "1h" },
  ],
};

test.for([
  ["just before a window", "2026-03-02T07:59:59.999Z", "2026-03-02T08:00:00Z"],
  ["at its start", "2026-03-02T08:00:00Z", undefined],
  ["just before its end", "2026-03-02T15:59:59.999Z", undefined],
  ["at its end", "2026-03-02T16:00:00Z", "2026-03-03T08:00:00Z"],
  ["in a freeze inside a window", "2026-03-03T10:00:00Z", "2026-03-04T09:00:00Z"],
  ["at that freeze's end", "2026-03-04T09:00:00Z", undefined],
  ["in a recurring freeze", "2026-03-06T11:30:00Z", "2026-03-06T12:00:00Z"],
  ["on the weekend when summer time begins", "2026-03-28T10:00:00Z", "2026-03-30T07:00:00Z"],
])("%s", ([, now, until]) => {
  expect(whyClosed(schedule, Date.parse(now))?.until).toBe(until && Date.parse(until));
});

test("windows that never open hold for good", () => {
  expect(whyClosed({ windows: [{ cron: "0 9 30 2 *", duration: "1h" }] }, 0)).toEqual({
    reason: "no release window is left",
  });
});

test("a window that is decades away is still found", () => {
  const windows = [{ cron: "0 0 29 2 +MON", duration: "1h" }];
  expect(whyClosed({ windows }, Date.parse("2026-01-01"))?.until).toBe(Date.parse("2044-02-29"));
});

test("a cron is searched once, and not again until it has fired", () => {
  const searches = vi.spyOn(Cron.prototype, "nextRun");
  onTestFinished(() => searches.mockRestore());
  const windows = ["0 0 1 * +MON#5", "0 7 * * *"].map((cron) => ({ cron, duration: "1h" }));
  for (let minute = 0; minute < 100; minute++) whyClosed({ windows }, minute * 60_000);
  expect(searches).toHaveBeenCalledTimes(3);
});
