import type { ComponentChildren } from "preact";
import type { State } from "../api/types";
import { states } from "../state/states";
import { Icon, type IconName } from "./Icon";

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  choices: { value: T; label: string; icon?: IconName }[];
  onChange: (value: T) => void;
}

export function Segments<T>({ label, value, choices, onChange }: ChoiceProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {choices.map((choice) => (
        <button
          type="button"
          aria-pressed={choice.value === value}
          aria-label={choice.label}
          title={choice.icon && choice.label}
          onClick={() => onChange(choice.value)}
        >
          {choice.icon ? <Icon name={choice.icon} /> : choice.label}
        </button>
      ))}
    </div>
  );
}

export function Select<T extends string | number>({ label, value, choices, onChange }: ChoiceProps<T>) {
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(choices[event.currentTarget.selectedIndex].value)}
    >
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

export function Check(props: { checked: boolean; onChange: (checked: boolean) => void; children: ComponentChildren }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.children}
    </label>
  );
}

export function StateBadge({ state }: { state: State }) {
  const { label, icon, tone, meaning } = states[state];
  return (
    <span class={`state ${tone}`} title={meaning}>
      <Icon name={icon} />
      <span>{label}</span>
    </span>
  );
}

/** Fills a place that has nothing to show, and says why. */
export function Placeholder({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="placeholder">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Figures({ items }: { items: [name: string, value: string, detail?: string][] }) {
  return (
    <dl class="figures">
      {items.map(([name, value, detail]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
          {detail && <dd class="detail">{detail}</dd>}
        </div>
      ))}
    </dl>
  );
}
