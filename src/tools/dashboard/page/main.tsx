import { render } from "preact";
import { onKey } from "./keys.ts";
import { OverviewPage } from "./overview.tsx";
import { ReleasePage } from "./release.tsx";
import { takeToken } from "./server.ts";
import "./styles/base.css";
import "./styles/overview.css";
import "./styles/panels.css";
import "./styles/release.css";

function show(): void {
  const [, path] = /^#\/([\w.-]+\/[\w.-]+\/[\w.-]+)$/.exec(location.hash) ?? [];
  render(path ? <ReleasePage key={path} path={path} /> : <OverviewPage />, document.body);
}

addEventListener("hashchange", () => (takeToken() ? location.reload() : show()));
addEventListener("keydown", onKey);
takeToken();
show();
