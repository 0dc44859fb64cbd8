import { program } from "commander";
import { positive } from "../arguments.ts";
import { releasesOf, SCENARIOS, scoreJudge, scoreThreshold, type Sides, type Summary } from "./contest.ts";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const count = (requests: number): string => Number(requests.toPrecision(2)).toLocaleString("en");
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

const cellsOf = ({ good, bad }: Sides<Summary>): string[] => [
  percent(good.aborted),
  percent(bad.aborted),
  `${percent(good.undecided)} / ${percent(bad.undecided)}`,
  `${count(good.requests)} / ${count(bad.requests)}`,
];

program
  .name("npm run bench:judge --")
  .description("simulate releases, and compare the judge with a fixed threshold at its best setting")
  .option("--runs <n>", "good and bad releases for each row", positive, 300)
  .option("--seed <n>", "what the releases are drawn from", positive, 1)
  .action(({ runs, seed }: { runs: number; seed: number }) => {
    const heads = ["Good aborted", "Bad aborted", "Undecided, good / bad", "Requests, good / bad"];
    printRow("Traffic", "Method", ...heads);
    printRow("---", "---", ...heads.map(() => "--:"));
    for (const [name, conditions] of Object.entries(SCENARIOS)) {
      const releases = releasesOf(conditions, runs, seed);
      printRow(name, "Sluice", ...cellsOf(scoreJudge(releases)));
      const score = scoreThreshold(releases);
      const { threshold, intervalMinutes, looks, misses } = score.setting;
      const setting = `${percent(threshold)}, ${looks} × ${intervalMinutes} min, ${misses}`;
      printRow("", `Threshold (${setting})`, ...cellsOf(score));
    }
  })
  .parse();
