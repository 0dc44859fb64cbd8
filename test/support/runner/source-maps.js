// Vitest gives the true lines in a stack only for the files that it loads. This adds those that Node loads.

import { findSourceMap } from "node:module";

const POSITION = /((?:file:\/\/)?\/[^\s()]+(?<!\.test)\.ts):(\d+):(\d+)/g;

function inSource(position, file, line, column) {
  const origin = findSourceMap(file)?.findOrigin(Number(line), Number(column));
  return origin?.lineNumber ? `${file}:${origin.lineNumber}:${origin.columnNumber}` : position;
}

// It runs before each test file, and the hook outlasts the file.
if (Error.prepareStackTrace?.name !== "withTrueLines") {
  const prepare = Error.prepareStackTrace?.bind(Error);
  Error.prepareStackTrace = function withTrueLines(error, sites) {
    return prepare(error, sites).replace(POSITION, inSource);
  };
}
