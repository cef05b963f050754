import { useLayoutEffect, useState } from "preact/hooks";

/** A value that components share. */
export class Store<T extends object> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(change: Partial<T>) {
    this.value = { ...this.value, ...change };
    for (const listener of this.listeners) listener(this.value);
  }

  subscribe(listener: (value: T) => void) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

export function useStore<T extends object>(store: Store<T>): T {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    setSeen(store.value);
    return store.subscribe(setSeen);
  }, [store]);
  return store.value;
}
