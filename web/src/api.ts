// The parts of schemas/openapi.json that the page reads.
import { useEffect, useState } from "preact/hooks";

export interface Case {
  scene: string;
  size: string;
  entities?: number;
}

export interface Status {
  project: string | null;
  branch: string;
  commit: string | null;
  activity: string | null;
  waiting: number;
  problem: string | null;
}

export interface Commit {
  hash: string;
  author: string;
  committed_at: number;
  subject: string;
  run: number | null;
  failure: string | null;
}

export interface History {
  metric: string;
  metrics: string[];
  machine: string;
  machines: string[];
  commits: Commit[];
  series: (Case & { values: (number | null)[] })[];
}

export interface Summary {
  cases: (Case & { metrics: Record<string, number> })[];
  warnings: string[];
}

export interface Loaded<T> {
  value?: T;
  error?: string;
}

/** Fetches a route, and again every `refreshMs` if given. `value` changes only when the text does. */
export function useApi<T>(route: string, refreshMs?: number): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    const leaving = new AbortController();
    let timer: number | undefined;
    let lastText: string | undefined;

    async function load(): Promise<void> {
      try {
        const response = await fetch(`api/v1/${route}`, { signal: leaving.signal });
        const text = await response.text();
        if (!response.ok) throw new Error(`${response.status} ${text}`);
        if (text !== lastText) setLoaded({ value: JSON.parse(text) as T });
        lastText = text;
      } catch (error) {
        if (leaving.signal.aborted) return;
        lastText = undefined;
        setLoaded(({ value }) => ({ value, error: String(error) }));
      }
      if (refreshMs !== undefined) timer = window.setTimeout(() => void load(), refreshMs);
    }

    void load();
    return () => {
      leaving.abort();
      window.clearTimeout(timer);
    };
  }, [route, refreshMs]);
  return loaded;
}
