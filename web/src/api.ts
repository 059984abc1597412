import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";

import { type Parameters, queryOf } from "./address";
import type { ErrorReply, Job, JobRequest, Status } from "./types";

const TOKEN_KEY = "perfd-token";

export function setToken(token: string): void {
  if (token) localStorage.setItem(TOKEN_KEY, token);
  else localStorage.removeItem(TOKEN_KEY);
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

async function request(route: string, init: RequestInit = {}): Promise<Response> {
  const token = localStorage.getItem(TOKEN_KEY);
  const headers: HeadersInit = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/v1/${route}`, { ...init, headers }).catch(() => {
    throw new Refusal(0, "perfd cannot be reached");
  });
  if (response.ok) return response;
  // A proxy's refusal is not JSON.
  const body = (await response.json().catch(() => ({}))) as Partial<ErrorReply>;
  throw new Refusal(response.status, body.error ?? `perfd answered ${response.status}`);
}

export const get = async <T>(route: string): Promise<T> =>
  (await (await request(route)).json()) as T;
export const post = async <T>(route: string, body: object = {}): Promise<T> =>
  (await (await request(route, { method: "POST", body: JSON.stringify(body) })).json()) as T;
export const queueJob = (job: JobRequest): Promise<Job> => post("jobs", job);

export const route = (path: string, parameters: Parameters): string => path + queryOf(parameters);

interface Session {
  status: Status;
  /** Asks for the status now, and so for whatever has changed. */
  refresh: () => void;
}

export const SessionContext = createContext<Session | null>(null);
export const useSession = (): Session => useContext(SessionContext)!;

export interface Loaded<T> {
  value?: T;
  error?: Refusal;
}

/**
 * Fetches a route, and again when `version` changes. The last value stays meanwhile, and is
 * replaced only if the reply differs, so that charts are not redrawn for nothing.
 */
export function useFetch<T>(path: string | null, version: unknown = 0): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T> & { path?: string; text?: string }>({});
  // Asking again while a reply is on its way would starve a slow route on a busy server.
  const wanted = useRef({ path, version, busy: false });
  useEffect(() => {
    const mine = wanted.current.path === path ? wanted.current : { path, version, busy: false };
    wanted.current = Object.assign(mine, { version });
    async function load(from: string): Promise<void> {
      const asked = mine.version;
      mine.busy = true;
      try {
        const text = await (await request(from)).text();
        if (wanted.current !== mine) return;
        setLoaded((old) =>
          old.text === text && old.path === from && !old.error
            ? old
            : { path: from, text, value: JSON.parse(text) as T },
        );
      } catch (error) {
        if (wanted.current !== mine) return;
        setLoaded((old) => ({
          ...(old.path === from && old),
          path: from,
          error: error as Refusal,
        }));
      }
      mine.busy = false;
      if (mine.version !== asked) await load(from);
    }
    if (path !== null && !mine.busy) void load(path);
  }, [path, version]);
  return loaded.path === path ? loaded : {};
}

/** Like `useFetch`, and again whenever perfd has stored anything. */
export const useLive = <T>(path: string | null): Loaded<T> =>
  useFetch<T>(path, useSession().status.changes);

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

/** An address for a picture. An <img> cannot send the token itself. */
export function usePicture(path: string): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = request(path)
      .then(async (response) => URL.createObjectURL(await response.blob()))
      .catch(() => undefined);
    let wanted = true;
    void made.then((address) => wanted && setUrl(address));
    return () => {
      wanted = false;
      setUrl(undefined);
      void made.then((address) => address && URL.revokeObjectURL(address));
    };
  }, [path]);
  return url;
}

export async function download(path: string, name: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request(path)).blob());
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function useLastValue<T>(value: T | undefined): T | undefined {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}
