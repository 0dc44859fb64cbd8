import { Document, Scalar, visit } from "yaml";

/** YAML that reads the same to Kubernetes, which takes `on`, `no` and `010` as YAML 1.1 does. */
export function toYaml(data: unknown): string {
  const document = new Document(data, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      // Only in double quotes can a character be escaped.
      if (typeof node.value === "string" && /[^\P{C}\n]|[\u2028\u2029]/u.test(node.value))
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0 });
}
