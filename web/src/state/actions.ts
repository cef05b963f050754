import { post, toDiagnostic } from "../api/client";
import { count } from "../ui/format";
import { Store } from "./store";

export const toast = new Store({ text: "", isError: false });
let toastTimer = 0;

export function say(text: string, isError = false) {
  toast.set({ text, isError });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.set({ text: "" }), isError ? 8000 : 3000);
}

export function complain(error: unknown) {
  say(toDiagnostic(error).message, true);
}

/** Keeps a request well under the agent's limit on bodies. */
const namesPerRequest = 20_000;

async function send(route: string, names: string[], outcome: string) {
  let total = 0;
  for (let start = 0; start < names.length; start += namesPerRequest)
    total += (await post<{ count: number }>(route, { names: names.slice(start, start + namesPerRequest) })).count;
  say(`${count(total, "asset")} ${outcome}`);
}

export function convert(names: Iterable<string>) {
  send("convert", [...names], "queued").catch(complain);
}

export function cancel(names: Iterable<string>) {
  send("cancel", [...names], "cancelled").catch(complain);
}
