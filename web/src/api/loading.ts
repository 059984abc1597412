// Hooks that fetch a route. Each keeps trying through an outage, so no view has to.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { type Options, type Refusal, request } from "./request";
import { useServer } from "./server";

const RETRY_MS = 1500;

export interface Loaded<T> {
  value?: T;
  error?: Refusal;
}

/** Is given what it last made of the same route, and may return that. */
type Reader<T> = (response: Response, last?: T) => Promise<T>;

/** Fetches a route, and again when `version` changes. The last value stays meanwhile. */
function useReply<T>(
  path: string | null,
  version: unknown,
  read: Reader<T>,
  options?: Options,
): Loaded<T> {
  const [shown, setShown] = useState<Loaded<T> & { path?: string }>({});
  const reload = useRef<() => void>();
  useEffect(() => {
    if (path === null) return;
    let loaded: Loaded<T> = {};
    let retry: number | undefined;
    let [isBusy, isStale, isWanted] = [false, false, true];
    async function load(from: string): Promise<void> {
      // Asking again while a reply is on its way would starve a slow route on a busy server.
      isStale = isBusy;
      if (isBusy) return;
      isBusy = true;
      clearTimeout(retry);
      const last = loaded;
      loaded = await request(from, (response) => read(response, last.value), options).then(
        (value) => ({ value }),
        (error: Refusal) => ({ value: last.value, error }),
      );
      isBusy = false;
      if (!isWanted) return;
      if (loaded.value !== last.value || loaded.error !== last.error)
        setShown({ ...loaded, path: from });
      if (isStale) void load(from);
      else if (loaded.error?.isPassing) retry = setTimeout(() => void load(from), RETRY_MS);
    }
    reload.current = () => void load(path);
    return () => {
      isWanted = false;
      clearTimeout(retry);
      reload.current = undefined;
    };
  }, [path]);
  useEffect(() => reload.current?.(), [path, version]);
  return shown.path === path ? shown : {};
}

interface Parsed {
  text: string;
  json: unknown;
}

/** An equal reply gives the same object, so that charts are not redrawn for nothing. */
async function readJson(response: Response, last?: Parsed): Promise<Parsed> {
  const text = await response.text();
  return text === last?.text ? last : { text, json: JSON.parse(text) };
}

export function useFetch<T>(path: string | null, version?: unknown, options?: Options): Loaded<T> {
  const { value, error } = useReply(path, version, readJson, options);
  return { value: value?.json as T | undefined, error };
}

/** Differs whenever perfd may have stored anything. Its own count starts again when it does. */
export function useStoreVersion(): string {
  const { status, recoveries } = useServer();
  return `${recoveries} ${status.changes}`;
}

export const useLive = <T>(path: string | null): Loaded<T> => useFetch<T>(path, useStoreVersion());

/** An address for a picture. An <img> cannot send the token itself. */
export function usePicture(path: string): Loaded<string> {
  const { value: blob, error } = useReply(path, null, (response) => response.blob());
  const url = useMemo(() => blob && URL.createObjectURL(blob), [blob]);
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return { value: url, error };
}

/** The value once all have one, and the first error. */
export function together<T extends object>(parts: {
  [Name in keyof T]: Loaded<T[Name]>;
}): Loaded<T> {
  const all = Object.entries<Loaded<unknown>>(parts);
  const values = Object.fromEntries(all.map(([name, { value }]) => [name, value]));
  return {
    value: all.every(([, { value }]) => value !== undefined) ? (values as T) : undefined,
    error: all.find(([, { error }]) => error)?.[1].error,
  };
}

/** Stands in for a value while the next one loads, unless it is about something else now. */
export function useLastValue<T>(value: T | undefined, subject = ""): T | undefined {
  const last = useRef({ value, subject });
  if (value !== undefined || subject !== last.current.subject) last.current = { value, subject };
  return last.current.value;
}

/** The same for a reply, but nothing stands in for one that has failed. */
export function useLastLoaded<T>({ value, error }: Loaded<T>, subject: string): Loaded<T> {
  const last = useLastValue(value, subject);
  return { value: error ? value : last, error };
}
