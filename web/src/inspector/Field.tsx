import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { toDiagnostic } from "../api/client";
import type { Option, Value } from "../api/types";
import { IconButton } from "../ui/controls";
import { titled } from "../ui/format";
import { fromText, toText } from "./values";

interface ControlProps {
  option: Option;
  value: Value;
  onChange: (value: Value) => void;
}

const idOf = (key: string) => `setting-${key}`;

const hints: Partial<Record<Option["type"], string>> = {
  numbers: "Numbers, with commas",
  texts: "One on each line",
  tables: "A JSON list of tables",
};

function Typed({ option, value, onChange }: ControlProps) {
  // What is being typed stays as it is typed, even while it is no valid value yet.
  const [typing, setTyping] = useState<{ text: string; mistake?: string }>();
  const text = typing?.text ?? toText(option, value);
  const shared = {
    id: idOf(option.name),
    value: text,
    placeholder: hints[option.type],
    spellcheck: false,
    autocomplete: "off",
    "aria-invalid": typing?.mistake !== undefined,
    onBlur: () => setTyping(undefined),
    onInput: (event: Event) => {
      const { value: text } = event.currentTarget as HTMLInputElement;
      try {
        onChange(fromText(option, text));
        setTyping({ text });
      } catch (error) {
        setTyping({ text, mistake: toDiagnostic(error).message });
      }
    },
  };
  const isLong = option.type === "texts" || option.type === "tables";
  return (
    <>
      {isLong ? (
        <textarea {...shared} class={option.type} rows={text.split("\n").length} />
      ) : (
        <input type="text" {...shared} />
      )}
      {typing?.mistake && (
        <span class="mistake" role="alert">
          {typing.mistake}
        </span>
      )}
    </>
  );
}

const several = "Several…";

function Chosen({ option, value, onChange, words }: ControlProps & { words: string[] }) {
  const [isTyped, setTyped] = useState(false);
  const text = toText(option, value);
  if (isTyped) return <Typed option={option} value={value} onChange={onChange} />;
  // A format may be a list such as "bc1|bc3", which no menu can offer.
  const extra = option.name === "format" ? [several] : [];
  return (
    <select
      id={idOf(option.name)}
      value={text}
      onChange={({ currentTarget: { value } }) =>
        value === several ? setTyped(true) : onChange(fromText(option, value))
      }
    >
      {[...new Set([...words, text, ...extra])].map((word) => (
        <option key={word} value={word}>
          {word}
        </option>
      ))}
    </select>
  );
}

export function Control(props: ControlProps) {
  const { option, value, onChange } = props;
  const words = option.values ?? [];
  if (option.type === "text" && words.length > 0) return <Chosen {...props} words={words} />;
  if (option.type !== "flag") return <Typed {...props} />;
  if (words.length > 0) return <Chosen {...props} words={["true", "false", ...words]} />;
  return (
    <input
      id={idOf(option.name)}
      type="checkbox"
      checked={value === true}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

interface FieldProps {
  name: string;
  help: string;
  /** Where its value came from. */
  origin: string;
  isUnsaved: boolean;
  onReset?: () => void;
  children: ComponentChildren;
}

export function Field({ name, help, origin, isUnsaved, onReset, children }: FieldProps) {
  return (
    <div class={`field ${isUnsaved ? "unsaved" : origin === "default" ? "usual" : ""}`} data-key={name}>
      <div class="caption">
        <label for={idOf(name)} title={`${name}: ${help}`}>
          {titled(name)}
        </label>
        <span class="origin" title={origin}>
          {origin}
        </span>
      </div>
      <div class="control">{children}</div>
      {onReset && <IconButton icon="undo" label={`Reset ${name}`} onClick={onReset} />}
    </div>
  );
}
