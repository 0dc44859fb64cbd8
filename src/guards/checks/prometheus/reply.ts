import { z } from "zod";
import { readJson } from "../../../api/json.ts";
import { Problem } from "../../../api/problem.ts";
import type { Reply } from "../../request.ts";

export interface Series {
  labels: Record<string, string>;
  /** In order of time, which is in milliseconds. */
  samples: { at: number; value: number }[];
}

const sample = z.tuple([z.number(), z.string()]);
const metric = z.record(z.string(), z.string());

const answer = z.object({
  status: z.literal("success"),
  warnings: z.array(z.string()).optional(),
  data: z.discriminatedUnion("resultType", [
    z.object({ resultType: z.literal("scalar"), result: sample }),
    z.object({ resultType: z.literal("vector"), result: z.array(z.object({ metric, value: sample })) }),
    z.object({
      resultType: z.literal("matrix"),
      result: z.array(z.object({ metric, values: z.array(sample) })),
    }),
  ]),
});

const refusal = z.object({ error: z.string() });

/** The series in an answer of the query API. Throws a `Problem` for anything else. */
export function seriesOf(reply: Reply): Series[] {
  if (!reply.ok) {
    const reason = readJson(reply.body, refusal)?.error;
    throw new Problem(`Prometheus: ${reply.error}${reason ? `: ${reason}` : ""}`);
  }
  const { data, warnings = [] } = readJson(reply.body, answer) ?? {};
  if (!data) throw new Problem("Prometheus: the reply is not a query result of plain numbers");
  // This is how Thanos and remote reads say that a part of the data is missing.
  if (warnings.length > 0) throw new Problem(`Prometheus: the result may be incomplete: ${warnings[0]}`);
  switch (data.resultType) {
    case "scalar":
      return [{ labels: {}, samples: [sampleOf(data.result)] }];
    case "vector":
      return data.result.map(({ metric, value }) => ({ labels: metric, samples: [sampleOf(value)] }));
    case "matrix":
      return data.result.map(({ metric, values }) => ({ labels: metric, samples: values.map(sampleOf) }));
  }
}

function sampleOf([seconds, text]: [number, string]): Series["samples"][number] {
  return { at: Math.round(seconds * 1000), value: Number(text.replace("Inf", "Infinity")) };
}
