import "uplot/dist/uPlot.min.css";
import "./style.css";

import { type JSX, render } from "preact";

import { type SetParameter, useAddress } from "./address";
import { type Commit, type History, type Status, useApi } from "./api";
import { CommitDetail, CommitList } from "./commits";
import { shortHash } from "./format";
import { HistoryCharts } from "./history";

const REFRESH_MS = 2000;

function Header({ status }: { status?: Status }): JSX.Element {
  return (
    <header>
      <img src="icon.svg" alt="" width={28} height={28} />
      <h1>{status?.project ?? "perfd"}</h1>
      {status && <code>{status.branch}</code>}
      <span class="activity" role="status">
        {status?.commit
          ? `Measuring ${shortHash(status.commit)}, ${status.activity ?? "starting"} · ${status.waiting} to go`
          : status && "Watching for new commits"}
      </span>
    </header>
  );
}

interface ChoiceProps {
  name: string;
  value: string;
  options: string[];
  onChoose: SetParameter;
}

function Choice({ name, value, options, onChoose }: ChoiceProps): JSX.Element | null {
  if (options.length < 2) return null;
  return (
    <label>
      {name}
      <select value={value} onChange={(event) => onChoose(name, event.currentTarget.value)}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

function App(): JSX.Element {
  const [address, setParameter] = useAddress();
  const query = new URLSearchParams([...address].filter(([name]) => name !== "commit"));
  const { value: status } = useApi<Status>("status", REFRESH_MS);
  const { value: history, error } = useApi<History>(`history?${query.toString()}`, REFRESH_MS);

  const pick = (commit: Commit): void => setParameter("commit", commit.hash);
  const selected =
    history?.commits.find(({ hash }) => hash === address.get("commit")) ??
    history?.commits.findLast(({ run }) => run !== null) ??
    history?.commits.at(-1);

  return (
    <>
      <Header status={status} />
      <main>
        {error && <p class="card problem">Cannot load the history; trying again. {error}</p>}
        {status?.problem && <pre class="card problem">{status.problem}</pre>}
        {history && (
          <section>
            <div class="heading">
              <h2>History</h2>
              <Choice
                name="metric"
                value={history.metric}
                options={history.metrics}
                onChoose={setParameter}
              />
              <Choice
                name="machine"
                value={history.machine}
                options={history.machines}
                onChoose={setParameter}
              />
            </div>
            <HistoryCharts history={history} onPick={pick} />
          </section>
        )}
        {history && selected && (
          <div class="charts">
            <section>
              <h2>Commits</h2>
              <CommitList
                commits={history.commits}
                selected={selected}
                measuring={status?.commit}
                onPick={pick}
              />
            </section>
            <section>
              <h2>Ladder</h2>
              <CommitDetail commit={selected} />
            </section>
          </div>
        )}
        {history?.machine && <footer class="muted">Measured on {history.machine}</footer>}
      </main>
    </>
  );
}

render(<App />, document.body);
