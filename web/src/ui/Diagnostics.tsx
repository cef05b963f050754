import type { Diagnostic } from "../api/types";
import { Icon } from "./Icon";

export function Diagnostics({ items }: { items: Diagnostic[] }) {
  if (items.length === 0) return null;
  return (
    <ul class="diagnostics">
      {items.map(({ severity, file, line, message }) => (
        <li class={severity === "error" ? "bad" : severity === "warning" ? "warn" : "quiet"}>
          <Icon name={severity === "error" ? "failed" : severity === "warning" ? "warning" : "right"} />
          <div>
            {file && <span class="place">{line ? `${file}:${line}` : file}</span>}
            <pre>{message}</pre>
          </div>
        </li>
      ))}
    </ul>
  );
}
