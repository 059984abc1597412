import { useEffect, useState } from "preact/hooks";

export type SetParameter = (name: string, value: string) => void;

/** The page's state is its query string, so any view can be pasted to a colleague. */
export function useAddress(): [URLSearchParams, SetParameter] {
  const [search, setSearch] = useState(location.search);
  useEffect(() => {
    const follow = (): void => setSearch(location.search);
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  function setParameter(name: string, value: string): void {
    const next = new URLSearchParams(location.search);
    next.set(name, value);
    history.pushState(null, "", `?${next.toString()}`);
    setSearch(location.search);
  }
  return [new URLSearchParams(search), setParameter];
}
