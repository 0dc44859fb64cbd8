// A plugin for the linter, which keeps the order of the folders of src/, and a Release's progress behind its view.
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

/** @typedef {{ name?: string, property?: Named, key?: Named }} Named */

/**
 * Finds `release.status.progress`, and `progress` where a status is taken apart.
 * @param {Context} context
 */
function keepToView(context) {
  /** @type {(node: Named, parent: Named) => void} */
  const check = (node, parent) => {
    const nameOf = (/** @type {Named} */ each) => (each.property ?? each.key ?? each).name;
    if (nameOf(node) === "progress" && nameOf(parent) === "status")
      context.report({ node, message: "Read a Release's progress through viewOf, in src/release/view.ts." });
  };
  return {
    /** @param {Named & { object: Named }} node */
    MemberExpression: (node) => check(node, node.object),
    /** @param {{ properties: Named[], parent: Named & { init?: Named } }} node */
    ObjectPattern: ({ properties, parent }) => {
      for (const property of properties) check(property, parent.init ?? parent);
    },
  };
}

export default {
  meta: { name: "layout" },
  rules: { order: { create: keepOrder }, view: { create: keepToView } },
};
