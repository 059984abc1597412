import "uplot/dist/uPlot.min.css";
import "./style.css";

import { type JSX, render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { address, Link, place, useAddressChanges } from "./address";
import { SessionContext, useFetch, useTicks } from "./api";
import { counted } from "./format";
import { AlertsPage } from "./pages/alerts";
import { ComparePage } from "./pages/compare";
import { HistoryPage } from "./pages/history";
import { JobsPage } from "./pages/jobs";
import { LadderPage } from "./pages/ladder";
import { OverviewPage } from "./pages/overview";
import { RunsPage } from "./pages/runs";
import { Await, Empty } from "./parts";
import { SignIn, SignOut } from "./sign_in";
import { followTheme, toggleTheme } from "./theme";
import type { Status } from "./types";

const STATUS_INTERVAL_MS = 1000;

const PAGES = new Map<string, [string, () => JSX.Element]>([
  ["overview", ["Overview", OverviewPage]],
  ["history", ["History", HistoryPage]],
  ["ladder", ["Ladder", LadderPage]],
  ["compare", ["Compare", ComparePage]],
  ["runs", ["Runs", RunsPage]],
  ["alerts", ["Alerts", AlertsPage]],
  ["jobs", ["Jobs", JobsPage]],
]);

const NoSuchPage = (): JSX.Element => <Empty>There is no such page. Pick one above.</Empty>;

function App(): JSX.Element {
  useAddressChanges();
  const { page = "overview", id } = address();
  const [title, Page] = PAGES.get(page) ?? ["Not found", NoSuchPage];
  const [ticks, refresh] = useTicks(STATUS_INTERVAL_MS);
  const [signingIn, setSigningIn] = useState(false);
  const [sessions, setSessions] = useState(0);
  // Without a token, asking again would only be refused again.
  const locked = useRef(false);
  const loaded = useFetch<Status>(
    "status",
    locked.current ? `${sessions}` : `${sessions} ${ticks}`,
  );
  locked.current = loaded.error?.status === 401;
  const status = locked.current ? undefined : loaded.value;
  function beginSession(): void {
    setSigningIn(false);
    setSessions(sessions + 1);
  }

  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${title}${id ? ` ${id}` : ""} · perfd`;
    // A new page is read from its top, as after any other link.
    if (ticks > 0) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page, id]);

  return (
    <>
      <header class="top">
        <Link to={{}} class="brand">
          <img src="icon.svg" alt="" width={26} height={26} /> perfd
        </Link>
        <nav aria-label="Pages">
          {[...PAGES].map(([name, [words]]) => (
            <Link key={name} to={{ page: name, ...place() }} current={name === page}>
              {words}
            </Link>
          ))}
        </nav>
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
            <SignOut caller={status.caller} onDone={beginSession} />
          ) : (
            <button onClick={() => setSigningIn(!signingIn)} aria-expanded={signingIn}>
              Sign in
            </button>
          )}
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {(signingIn || locked.current) && (
          <SignIn required={locked.current} onDone={beginSession} />
        )}
        {status && loaded.error && (
          <p class="notice bad" role="alert">
            <b>This page is out of date:</b> {loaded.error.message}. It catches up once perfd is
            back.
          </p>
        )}
        {status?.problem && (
          <p class="notice bad verbatim" role="alert">
            <b>Needs attention:</b> {status.problem}
          </p>
        )}
        {!locked.current && (
          <Await what="the dashboard" loaded={loaded}>
            {(known) => (
              <SessionContext.Provider value={{ status: known, refresh }}>
                <Page key={id} />
              </SessionContext.Provider>
            )}
          </Await>
        )}
      </main>
    </>
  );
}

followTheme();
render(<App />, document.body);
