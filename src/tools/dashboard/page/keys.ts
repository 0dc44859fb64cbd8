const MOVES: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** No key acts on a release: those buttons are reached by Tab. */
export function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (target instanceof HTMLInputElement && key !== "ArrowDown") return;
  if (key === "Escape") return document.querySelector<HTMLElement>("a.back")?.click();

  const rows = [...document.querySelectorAll<HTMLElement>("a.row")];
  const move = MOVES[key];
  const next = move ? rows[rows.indexOf(target as HTMLElement) + move] : undefined;
  const destination = key === "/" ? document.querySelector<HTMLElement>("input[type=search]") : next;
  if (!destination) return;
  event.preventDefault();
  destination.focus();
}
