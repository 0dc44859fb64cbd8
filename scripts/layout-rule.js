// A plugin for the linter, which keeps the order of the folders of src/.
import { dirname, relative, resolve } from "node:path";

/** Each part imports only itself and those before it, types included. */
const ORDER = [
  "core/",
  "engine/",
  "workloads/",
  "traffic/",
  "guards/",
  "release/",
  "apis/",
  "rehearsal/",
  "runtime/names.ts",
  "runtime/kube/",
  "runtime/lua/",
  "runtime/outbound/",
  "runtime/admission/",
  "runtime/clusters/",
  "runtime/loop/",
  "runtime/manager/",
  "tools/manifests/",
  "tools/lint/",
  "tools/install/",
  "tools/client/",
  "tools/dashboard/",
  "tools/cli/",
  "playground/",
  "index.ts",
  "main.ts",
];

/**
 * @typedef {{ source?: { value?: unknown } | null }} Importer
 * @typedef {{ cwd: string, filename: string, report(finding: { node: object, message: string }): void }} Context
 */

/** @param {Context} context */
function keepOrder(context) {
  /** @param {string} file */
  const placeOf = (file) => {
    const path = relative(resolve(context.cwd, "src"), file);
    return ORDER.findIndex((part) => path.startsWith(part));
  };
  const own = placeOf(context.filename);
  if (own < 0) {
    const message =
      "This file is in no part of the layout: move it, or add its folder to scripts/layout-rule.js.";
    return { Program: (/** @type {object} */ node) => context.report({ node, message }) };
  }

  /** @param {Importer} node */
  const check = (node) => {
    const path = node.source?.value;
    if (typeof path !== "string" || !path.startsWith(".") || path.endsWith("/package.json")) return;
    const other = placeOf(resolve(dirname(context.filename), path));
    if (other >= 0 && other <= own) return;
    const fault =
      other < 0 ? `${path}, which is outside the layout` : `${ORDER[other]}, which comes after it`;
    context.report({ node, message: `${ORDER[own]} imports ${fault}.` });
  };
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    TSImportType: check,
    ExportNamedDeclaration: check,
    ExportAllDeclaration: check,
  };
}

export default { meta: { name: "layout" }, rules: { order: { create: keepOrder } } };
