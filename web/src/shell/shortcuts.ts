import { chooseFiles } from "../importing/Importer";
import { focusAssets } from "../library/AssetList";
import { convertSelection } from "../library/assetMenu";
import { preferences } from "../state/preferences";
import { closeInspector, panels } from "../state/view";

function focusSearch() {
  panels.set({ inspectorWide: false });
  document.querySelector<HTMLInputElement>("#search")?.select();
}

function stepBack() {
  if (panels.value.inspectorWide) panels.set({ inspectorWide: false });
  else closeInspector();
  focusAssets();
}

const actions: Record<string, (() => void) | undefined> = {
  "/": focusSearch,
  "?": () => panels.set({ help: true }),
  c: convertSelection,
  g: () => preferences.set({ layout: preferences.value.layout === "grid" ? "list" : "grid" }),
  i: chooseFiles,
  j: () => preferences.set({ conversionsOpen: !preferences.value.conversionsOpen }),
  Escape: stepBack,
};

export function followKeys() {
  addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    const isTyping = target.matches("textarea, select, input[type=text], input[type=search]");
    let action = actions[event.key];
    if (event.ctrlKey || event.metaKey) action = event.key === "f" ? focusSearch : undefined;
    else if (isTyping) action = event.key === "Escape" ? () => target.blur() : undefined;
    if (!action) return;
    event.preventDefault();
    action();
  });
}
