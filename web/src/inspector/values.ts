import type { Option, Value } from "../api/types";

/** A table with none inside it takes one line. */
const spellTables = (tables: Value) =>
  JSON.stringify(tables, null, 2).replace(/\{[^{}]*\}/g, (table) => table.replace(/\n */g, " "));

/** A setting as a person types it. */
export function toText({ type }: Option, value: Value): string {
  if (!Array.isArray(value)) return String(value);
  if (type === "tables") return value.length === 0 ? "" : spellTables(value);
  return value.join(type === "texts" ? "\n" : ", ");
}

function toNumber(option: Option, text: string) {
  const { type, minimum = -Infinity, maximum = Infinity } = option;
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) throw new Error("Enter a number");
  if (type === "integer" && !Number.isInteger(value)) throw new Error("Enter a whole number");
  if (value < minimum) throw new Error(`The least is ${minimum}`);
  if (value > maximum) throw new Error(`The most is ${maximum}`);
  return value;
}

function toTables(text: string): Value {
  try {
    return JSON.parse(text.trim() || "[]");
  } catch {
    throw new Error('Enter JSON, such as [{"name": "run"}]');
  }
}

/** Throws what to tell the person. The agent checks all that needs more than the options table. */
export function fromText(option: Option, text: string): Value {
  if (option.values?.includes(text)) return text;
  switch (option.type) {
    case "flag":
      return text === "true";
    case "text":
      return text;
    case "integer":
    case "number":
      return toNumber(option, text);
    case "numbers":
      return text
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((item) => toNumber(option, item));
    case "texts":
      return text
        .split("\n")
        .map((item) => item.trim())
        .filter(Boolean);
    case "tables":
      return toTables(text);
  }
}
