// Writes docs/reference, and the table of routers in docs/traffic.md.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { referencePages } from "./reference.ts";
import { withRouterTable } from "./routers.ts";

const folder = join(import.meta.dirname, "../docs/reference");
const pages = referencePages();
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const [name, text] of Object.entries(pages)) writeFileSync(join(folder, name), text);

const traffic = join(folder, "../traffic.md");
writeFileSync(traffic, withRouterTable(readFileSync(traffic, "utf8")));
