import "uplot/dist/uPlot.min.css";
import "./style.css";

import { type JSX, render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { address, Link, place } from "./address";
import { useFetch, useLastValue } from "./api/loading";
import { QUICKLY, storedToken } from "./api/request";
import { ServerContext } from "./api/server";
import { useTicks, useWindowEvent } from "./events";
import { counted } from "./format";
import { useReadingPlace } from "./navigation";
import { MAIN_PAGES, pageAt } from "./pages/pages";
import { Await } from "./parts/await";
import { SearchBox } from "./search";
import { SignedIn, SignedOut, SignIn } from "./sign_in";
import { followTheme, toggleTheme } from "./theme";
import type { Status } from "./types";

const STATUS_INTERVAL_MS = 1000;

/** How often `isDown` has turned false. */
function useRecoveries(isDown: boolean): number {
  const seen = useRef({ isDown, count: 0 });
  if (seen.current.isDown && !isDown) seen.current.count++;
  seen.current.isDown = isDown;
  return seen.current.count;
}

const Navigation = ({ page }: { page: string }): JSX.Element => (
  <nav aria-label="Pages">
    {MAIN_PAGES.map(([name, words]) => (
      <Link key={name} to={{ page: name, ...place() }} current={name === page}>
        {words}
      </Link>
    ))}
  </nav>
);

function App(): JSX.Element {
  useWindowEvent("popstate");
  const { page = "overview", id } = address();
  const { title, Page } = pageAt(page, id);
  const [ticks, refresh] = useTicks(STATUS_INTERVAL_MS);
  const [signingIn, setSigningIn] = useState(false);
  const token = storedToken();
  // Without another token, asking again would only be refused again.
  const isLocked = useRef(false);
  const lastAsked = useLastValue(isLocked.current ? undefined : ticks);
  const loaded = useFetch<Status>("status", `${token} ${lastAsked}`, QUICKLY);
  isLocked.current = loaded.error?.status === 401;
  const status = isLocked.current ? undefined : loaded.value;
  const health = useFetch(isLocked.current ? "health" : null, ticks, QUICKLY);
  const outage = (isLocked.current ? health : loaded).error;
  const recoveries = useRecoveries(outage !== undefined);
  function changeToken(): void {
    setSigningIn(false);
    refresh();
  }

  const main = useRef<HTMLElement>(null);
  useReadingPlace(main, status !== undefined);
  useEffect(() => {
    document.title = `${title} · perfd`;
  }, [title]);

  const server = status ? { status, isAnswering: !outage, recoveries, refresh } : null;
  return (
    <ServerContext.Provider value={server}>
      <header class="top">
        <Link to={{}} class="brand">
          <img src="icon.svg" alt="" width={26} height={26} /> perfd
        </Link>
        <Navigation page={page} />
        {status && <SearchBox />}
        <div class="tools">
          {status && status.waiting > 0 && (
            <Link to={{ page: "jobs", id: status.job }}>
              {counted(status.waiting, "job")} to go
            </Link>
          )}
          <button onClick={toggleTheme} aria-label="Switch between light and dark">
            ◐
          </button>
          {status?.caller ? (
            <SignedIn status={status} onChange={changeToken} />
          ) : (
            <button onClick={() => setSigningIn(!signingIn)} aria-expanded={signingIn}>
              Sign in
            </button>
          )}
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {outage && (status || isLocked.current) && (
          <p class="notice bad outage" role="alert">
            <b>This page is out of date:</b> {outage.message}. It catches up once perfd is back.
          </p>
        )}
        {token && (isLocked.current || status?.caller === null) && (
          <SignedOut key={token} onChange={changeToken} />
        )}
        {(signingIn || isLocked.current) && (
          <SignIn required={isLocked.current} recoveries={recoveries} onChange={changeToken} />
        )}
        {status?.problem && (
          <p class="notice bad verbatim" role="alert">
            <b>Needs attention:</b> {status.problem}
          </p>
        )}
        {!isLocked.current && (
          <Await what="the dashboard" loaded={loaded}>
            {() => <Page key={id} />}
          </Await>
        )}
      </main>
    </ServerContext.Provider>
  );
}

followTheme();
render(<App />, document.body);
