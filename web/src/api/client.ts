import type { Diagnostic } from "./types";

type Query = Record<string, string | number | undefined>;

/** The agent answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly diagnostic: Diagnostic,
  ) {
    super(diagnostic.message);
  }
}

const tokenKey = "smelt.token";

/** Moves the token out of the address, where bookmarks and screenshots would show it. */
export function adoptToken() {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  localStorage.setItem(tokenKey, token);
  history.replaceState(null, "", location.pathname + location.hash);
}

async function request(route: string, query: Query, init: RequestInit): Promise<Response> {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encodeURIComponent(value)}`,
  );
  const response = await fetch(`/api/${route}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`, {
    ...init,
    cache: "no-store",
    headers: { ...init.headers, Authorization: `Bearer ${encodeURIComponent(localStorage.getItem(tokenKey) ?? "")}` },
  });
  if (response.ok) return response;
  const body: { error?: Diagnostic } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.error ?? { severity: "error", message: `HTTP ${response.status}` });
}

export async function getJson<T>(route: string, query: Query = {}, signal?: AbortSignal): Promise<T> {
  return (await request(route, query, { signal })).json();
}

export async function getBlob(route: string, query: Query, signal?: AbortSignal): Promise<Blob> {
  return (await request(route, query, { signal })).blob();
}

export async function getBytes(route: string, query: Query, signal?: AbortSignal): Promise<ArrayBuffer> {
  return (await request(route, query, { signal })).arrayBuffer();
}

export async function post<T>(route: string, body: object, signal?: AbortSignal): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return (await request(route, {}, { method: "POST", headers, body: JSON.stringify(body), signal })).json();
}

export async function upload(batch: string, path: string, file: Blob, signal: AbortSignal) {
  await request("upload", { batch, path }, { method: "POST", body: file, signal });
}

/** For things that may not have been built: gives undefined in place of a refusal. */
export async function optional<T>(answer: Promise<T>): Promise<T | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function toDiagnostic(error: unknown): Diagnostic {
  if (error instanceof Refusal) return error.diagnostic;
  return { severity: "error", message: error instanceof Error ? error.message : String(error) };
}
