// Copies the roles into the chart, which cannot read TypeScript.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Document, isScalar, visit } from "yaml";
import { chartRoles } from "../src/tools/install/roles.ts";

const document = new Document(chartRoles(), { aliasDuplicateObjects: false });
document.commentBefore = " Written by `npm run chart` from src/tools/install/roles.ts.";
visit(document, {
  Seq(_, list) {
    list.flow = list.items.every(isScalar);
  },
});
writeFileSync(
  join(import.meta.dirname, "../charts/sluice/generated/roles.yaml"),
  document.toString({ lineWidth: 110, flowCollectionPadding: false }),
);
