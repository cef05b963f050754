import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { toDiagnostic } from "../api/client";
import type { Diagnostic } from "../api/types";

export interface Loaded<T> {
  value?: T;
  error?: Diagnostic;
  loading: boolean;
}

/** Loads again when the inputs change, and keeps the last value meanwhile, so that nothing flickers. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({ loading: true });
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    setLoaded(({ value }) => ({ value, loading: true }));
    load(signal).then(
      (value) => signal.aborted || setLoaded({ value, loading: false }),
      (error) => signal.aborted || setLoaded(({ value }) => ({ value, error: toDiagnostic(error), loading: false })),
    );
    return () => controller.abort();
  }, inputs);
  return loaded;
}

export function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current!;
    const measure = () => setSize({ width: target.clientWidth, height: target.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** The part of a scrolling element that is on screen. */
export function useViewport(element: RefObject<HTMLElement | null>) {
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const target = element.current!;
    target.addEventListener("scroll", () => setTop(target.scrollTop), { passive: true });
  }, []);
  return { top, ...useSize(element) };
}

/** Scrolls no further than it takes to show a span. */
export function scrollToShow(element: HTMLElement, top: number, bottom: number) {
  if (top < element.scrollTop) element.scrollTop = top;
  else if (bottom > element.scrollTop + element.clientHeight) element.scrollTop = bottom - element.clientHeight;
}

export function useObjectUrl(blob: Blob | undefined) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = blob && URL.createObjectURL(blob);
    setUrl(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [blob]);
  return url;
}
