import { useEffect, useLayoutEffect, useState } from "preact/hooks";

/** Renders again whenever the window gets this event. */
export function useWindowEvent(name: string): void {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const count = (): void => setCount((old) => old + 1);
    addEventListener(name, count);
    return () => removeEventListener(name, count);
  }, [name]);
}

/** A number that goes up every `ms` while the page is in view, and a way to hurry it. */
export function useTicks(ms: number): [number, () => void] {
  const [ticks, setTicks] = useState(0);
  const tick = (): void => setTicks((count) => count + 1);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || tick(), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return [ticks, tick];
}

const TYPING_PAUSE_MS = 150;

/** The text as it was when the typing last paused. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
