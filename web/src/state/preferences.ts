import { Store } from "./store";

export type Grouping = "none" | "type" | "folder" | "state";

const key = "smelt.preferences";

const defaults = {
  theme: "system" as "system" | "dark" | "light",
  layout: "grid" as "grid" | "list",
  grouping: "none" as Grouping,
  livePreview: true,
  conversionsOpen: true,
  conversionsHeight: 200,
  inspectorWidth: 520,
};

function saved(): Partial<typeof defaults> {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/** Choices that outlast the page. */
export const preferences = new Store({ ...defaults, ...saved() });
preferences.subscribe((value) => localStorage.setItem(key, JSON.stringify(value)));

export function isDark() {
  const { theme } = preferences.value;
  return theme === "system" ? !matchMedia("(prefers-color-scheme: light)").matches : theme === "dark";
}

export function followTheme() {
  const apply = () => void (document.documentElement.dataset.theme = isDark() ? "dark" : "light");
  matchMedia("(prefers-color-scheme: light)").addEventListener("change", () => preferences.set({}));
  preferences.subscribe(apply);
  apply();
}
