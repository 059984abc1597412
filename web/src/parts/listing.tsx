// A list that comes in pages, and the filters above it.
import type { ComponentChildren, JSX } from "preact";

import { address, amend, amendInPlace, Link, type Parameters } from "../address";
import { useLastLoaded, useLive } from "../api/loading";
import { route } from "../api/request";
import { useServer } from "../api/server";
import { useSettled } from "../events";
import { distinct, shortHash } from "../format";
import type { Lists } from "../types";
import { Await } from "./await";
import { Card, Empty, type Parent } from "./basics";
import { Picker } from "./pickers";

const PAGE_LENGTH = 50;
const EXCERPT_LENGTH = 10;

export interface List<Name extends keyof Lists> {
  name: Name;
  /** Where the whole of it is. */
  page: string;
  /** What it can be narrowed by, besides the project, the class and words: each value, in words. */
  choices: Record<string, Record<string, string>>;
  /** For when it has nothing at all. */
  empty: ComponentChildren;
  Rows: (props: { items: Lists[Name] }) => JSX.Element;
}

const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

function Filters({ choices }: Pick<List<keyof Lists>, "choices">): JSX.Element {
  const { projects } = useServer().status;
  const now = address();
  const inScope = projects.filter(({ name }) => (now.project ?? name) === name);
  const menu = (name: string, options: [string, string][], also?: Parameters): JSX.Element => (
    <Picker
      key={name}
      label={capitalised(name)}
      value={now[name]}
      options={[["", "all"], ...options]}
      onPick={(value) => amend({ [name]: value, before: null, ...also })}
    />
  );
  const named = (names: string[]): [string, string][] => names.map((name) => [name, name]);
  const names = projects.length > 1 ? projects.map(({ name }) => name) : [];
  return (
    <div class="controls" role="search" aria-label="Filters">
      {menu("project", named(names), { branch: null, class: null })}
      {now.page !== "search" &&
        menu("class", named(distinct(inScope.flatMap(({ classes }) => classes))))}
      {Object.entries(choices).map(([name, words]) => menu(name, Object.entries(words)))}
      <label class="grows">
        Filter
        <input
          type="search"
          placeholder="Hash, subject, author or tag"
          maxLength={200}
          value={now.q ?? ""}
          onInput={(event) => amendInPlace({ q: event.currentTarget.value, before: null })}
        />
      </label>
      {now.commit && (
        <button onClick={() => amend({ commit: null, before: null })}>
          Not only {shortHash(now.commit)}
        </button>
      )}
    </div>
  );
}

/** The page of a list that the address names. Its children go between the filters and the rows. */
export function Listing<Name extends keyof Lists>({
  list: { name, choices, empty, Rows },
  children,
}: Partial<Parent> & { list: List<Name> }): JSX.Element {
  const now = address();
  const { before, q = "" } = now;
  const filter = Object.fromEntries(
    ["project", "class", "commit", ...Object.keys(choices)].map((key) => [key, now[key]]),
  );
  // One more than a page tells whether there is another.
  const query = { ...filter, before, limit: PAGE_LENGTH + 1 };
  const loaded = useLive<Pick<Lists, Name>>(route(name, { ...query, q: useSettled(q) }));
  const shown = useLastLoaded(loaded, route(name, query));

  const isNarrowed = q || before || Object.values(filter).some(Boolean);
  function page({ [name]: items }: Pick<Lists, Name>): JSX.Element {
    if (items.length === 0) {
      return (
        <Empty>
          {isNarrowed ? (
            <>
              No {name} match. <Link to={{ page: now.page }}>Show all</Link>
            </>
          ) : (
            empty
          )}
        </Empty>
      );
    }
    const last = items.length > PAGE_LENGTH ? items[PAGE_LENGTH - 1] : undefined;
    return (
      <div class="card">
        <Rows items={items.slice(0, PAGE_LENGTH) as Lists[Name]} />
        {(before || last) && (
          <p class="links">
            {before && <Link to={{ ...now, before: null }}>Newest</Link>}
            {last && <Link to={{ ...now, before: "id" in last ? last.id : last.hash }}>Older</Link>}
          </p>
        )}
      </div>
    );
  }
  return (
    <>
      <Filters choices={choices} />
      {children}
      <Await what={`the ${name}`} loaded={shown}>
        {page}
      </Await>
    </>
  );
}

/** The newest few of a list that pass a filter, with a link to the rest. */
export function Excerpt<Name extends keyof Lists>({
  list: { name, page, Rows },
  filter,
}: {
  list: List<Name>;
  filter: Parameters;
}): JSX.Element {
  const loaded = useLive<Pick<Lists, Name>>(route(name, { ...filter, limit: EXCERPT_LENGTH + 1 }));
  const hasMore = (loaded.value?.[name].length ?? 0) > EXCERPT_LENGTH;
  return (
    <Card
      title={capitalised(name)}
      aside={hasMore && <Link to={{ page, ...filter }}>All its {name}</Link>}
    >
      <Await what={`the ${name}`} loaded={loaded}>
        {({ [name]: items }) =>
          items.length === 0 ? (
            <p class="muted">None.</p>
          ) : (
            <Rows items={items.slice(0, EXCERPT_LENGTH) as Lists[Name]} />
          )
        }
      </Await>
    </Card>
  );
}

/** For `choices` whose values need no other words. */
export const asNamed = (values: string[]): Record<string, string> =>
  Object.fromEntries(values.map((value) => [value, value]));
