// The team's three repositories. Each commit that matters has a name, by which tests find it.
import { execFileSync } from "node:child_process";

import { fileText, Repository, SCRIPTED_GAME } from "../harness.js";

const AUTHORS = ["Ann Archer", "Bob Baker", "Zoë Müller-Łęcka", "Chidi Okafor", "Dana Ito"];
const [ANN, BOB, ZOE, CHIDI, DANA] = AUTHORS;
const VERBS = ["Tidy", "Rename", "Document", "Translate", "Retouch", "Rebalance", "Simplify"];
const THINGS = ["menu", "map", "shop", "credits", "tutorial", "inventory", "music", "dialogue"];
const FIRST_DAY_S = Date.UTC(2024, 0, 8, 9) / 1000;
const BETWEEN_COMMITS_S = 25 * 3600;

export const LONG_SCOPE = "update/pathfinding/hierarchical_flow_field/rebuild";
export const LONG_TAG = "v3.0.0-release-candidate.12+winter-festival-hotfix";
export const BUILD_ERROR = "src/horde.cpp:42:7: error: 'flock' was not declared in this scope";
export const HITCH = { frame: 17, ms: 20, scope: "update/ai", counter: "path_queries" };
export const PAUSE_MAX_MS = 6;
export const NOISY_CASE = { scene: "horde", size: "640x360", entities: 100 };
export const STRAY_CASE = { scene: "horde", size: "640x360", entities: 10000 };
export const REPAINTED_CASE = { scene: "horde", size: "1280x720", entities: 1000 };

// One process plays all the cases of a round, since starting Python is most of the cost. With
// 21 frames, one hitch leaves the 95th percentile alone.
const suite = (name, cases) => `name = "${name}"
build = "sh build.sh"
run = "/usr/bin/python3 -S game.py"
[suites.default]
${cases}
warmup_frames = 0
frames = 21
reuse_process = true
`;
const SMALL = 'scenes = ["pause"]\nsizes = ["640x360"]';
const MEDIAN_BUDGET = '[[budgets]]\nmetric = "frame_ms.median"\nmax_increase = "3%"\n';
const GAME_CONFIG = `${suite("game", 'entities = [100, 1000, 10000]\nsizes = ["640x360", "1280x720"]')}
${MEDIAN_BUDGET}
[[budgets]]
metric = "frame_ms.p95"
scene = "pause"
max = ${PAUSE_MAX_MS}

[[budgets]]
metric = "texture_uploads.max"
max = 0

[[budgets]]
metric = "draw_calls.max"
max_increase = "10%"
`;

const WORKING_BUILD = "echo Built.\n";
const BROKEN_BUILD = String.raw`for step in 1 2 3; do printf '\033[32mCompiling\033[0m part %s\n' $step; done
printf '\033[1m%s\033[31m%s\033[0m%s\n' "${BUILD_ERROR.replace("error:", '" "error:" "')}" >&2
for step in $(seq 4 18); do
  printf '\033[32mCompiling\033[0m part %s\n' $step
  printf '\033[35mwarning:\033[0m part %s has an unused variable\n' $step >&2
done
echo 'The build stopped.'
exit 1
`;

const counters = (draw_calls) => ({ draw_calls, texture_uploads: 0, [HITCH.counter]: 4 });
function only({ size, ...fields }, changes) {
  return { if_case: [[{ ...fields, width: parseInt(size) }, changes]] };
}

// By position on the main branch. `script` changes game.json from then on, and `once` for that
// commit alone. A `side` commit is on a branch that leaves here, and that the next commit merges
// unless the branch has a name.
const GAME = {
  0: {
    name: "start",
    subject: "Start the game",
    script: {
      entity_us: 2,
      pixel_ns: 0.5,
      shade: 0,
      counters: counters(100),
      scopes: { [LONG_SCOPE]: 0.3, "draw/sprites": 1.5 },
    },
  },
  20: { name: "v1", subject: "Release the first version", tag: "v1.0" },
  25: { name: "costly", subject: "Give every enemy a sense of smell", script: { ai_ms: 2 } },
  40: { name: "first", subject: "Add the second level" },
  100: { name: "underLoad", subject: "Add a photo mode" },
  130: { name: "smallCost", subject: "Let enemies dodge", script: { ai_ms: 2.1 } },
  150: {
    name: "noisy",
    subject: "Stream the music from disk",
    once: only(NOISY_CASE, { round_factors: [0.25, 4, 0.125, 8, 1] }),
  },
  165: { name: "excluded", subject: "Add a colour-blind palette" },
  180: { name: "v2", subject: "Release the second version", tag: "v2.0" },
  181: {
    name: "drawCulprit",
    subject: "Draw each shadow on its own",
    author: DANA,
    script: { counters: counters(150) },
  },
  182: {
    name: "drawFix",
    subject: "Batch the shadows again",
    author: ANN,
    script: { counters: counters(100) },
  },
  199: { name: "beforeMerge", side: { name: "merged", subject: "Add snow", author: CHIDI } },
  200: {
    name: "merge",
    subject: "Merge branch 'weather'",
    side: {
      name: "unfollowed",
      branch: "experiment/bloom",
      subject: "Try bloom on crowds",
      author: DANA,
      script: only(REPAINTED_CASE, { shade: 255 }),
    },
  },
  210: {
    name: "stray",
    subject: "Save in the background",
    once: only(STRAY_CASE, { stray_ms: 30 }),
  },
  216: { name: "beforeSuspects", subject: "Prepare for flocking" },
  217: { name: "broken", subject: "Start on flocking", author: BOB, build: BROKEN_BUILD },
  218: { name: "stillBroken", subject: "Go on with flocking", author: ZOE },
  219: {
    name: "hordeCulprit",
    subject: "Finish flocking",
    author: CHIDI,
    build: WORKING_BUILD,
    script: { entity_us: 2.5 },
  },
  236: {
    name: "hitch",
    subject: "Plan every route at once",
    script: { hitch_at: HITCH.frame, hitch_ms: HITCH.ms, hitch_counters: { [HITCH.counter]: 900 } },
  },
  238: {
    name: "pauseCulprit",
    subject: "Blur the world behind the pause menu",
    author: ZOE,
    script: { scene_ms: { pause: 0.5 } },
  },
  240: { name: "innocent", subject: "Correct a typo in the credits", author: BOB },
  250: { name: "firstSlow", subject: "Add the winter festival" },
  257: { name: "longTag", subject: "Prepare the third version", tag: LONG_TAG },
  259: { name: "tip", subject: "Thank the testers" },
};

const LAB = {
  0: { name: "labStart", script: { if_env: { "CLASS=handheld": { ai_ms: 6 } } } },
  1: { name: "labGood", script: { ai_ms: 0.9 } },
  2: {
    name: "labCulprit",
    subject: "Keep the whole map in memory",
    script: { if_env: { "CLASS=handheld": { ai_ms: 8 } } },
  },
};

const BARE = {
  0: { name: "bareStart", script: {} },
  1: { name: "bareTip", script: { ai_ms: 1.5 } },
};

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** Makes the repository, and returns its named commits. */
function write(folder, config, plan) {
  const stream = [];
  const made = [];
  function add(ref, position, step, parents, files) {
    const subject = `${VERBS[position % VERBS.length]} the ${THINGS[position % THINGS.length]}`;
    const commit = {
      name: step.name,
      position: Math.floor(position),
      subject: step.subject ?? subject,
      author: step.author ?? AUTHORS[position % AUTHORS.length],
      committed_at: FIRST_DAY_S + position * BETWEEN_COMMITS_S,
    };
    const mark = made.push(commit);
    stream.push(
      `commit ${ref}\nmark :${mark}\ncommitter ${commit.author} <> ${commit.committed_at} +0000\n`,
      data(commit.subject),
      ...parents.map((parent, index) => `${index === 0 ? "from" : "merge"} :${parent}\n`),
      ...Object.entries({ ...files, "notes.txt": `${mark}\n` }).map(
        ([name, content]) => `M 644 inline ${name}\n${data(fileText(content))}`,
      ),
    );
    if (step.tag) stream.push(`reset refs/tags/${step.tag}\nfrom :${mark}\n`);
    return mark;
  }

  let [script, build, parents] = [{}, WORKING_BUILD, []];
  for (let position = 0; position <= Math.max(...Object.keys(plan)); ++position) {
    const { side, ...step } = plan[position] ?? {};
    script = { ...script, ...step.script };
    build = step.build ?? build;
    const files = {
      ...(position === 0 && { "game.py": SCRIPTED_GAME, "perf.toml": config }),
      "build.sh": build,
      "game.json": { ...script, ...step.once },
    };
    parents = [add("refs/heads/main", position, step, parents, files)];
    if (!side) continue;
    const ref = `refs/heads/${side.branch ?? "main"}`;
    const mark = add(ref, position + 0.5, side, parents, {
      "game.json": { ...script, ...side.script },
    });
    if (!side.branch) parents.push(mark);
  }

  const repo = new Repository(folder);
  stream.push(...made.map((_, index) => `get-mark :${index + 1}\n`));
  const input = stream.join("");
  const hashes = execFileSync("git", ["fast-import", "--quiet"], { cwd: folder, input })
    .toString()
    .split("\n");
  repo.git("reset", "--quiet", "--hard");
  return Object.fromEntries(
    made.flatMap(({ name, ...commit }, index) =>
      name ? [[name, { hash: hashes[index], ...commit }]] : [],
    ),
  );
}

/** Makes `folder`/game, lab and bare, and returns the named commits of all three. */
export const writeHistories = (folder) => ({
  ...write(`${folder}/game`, GAME_CONFIG, GAME),
  ...write(`${folder}/lab`, suite("lab", SMALL) + MEDIAN_BUDGET, LAB),
  ...write(`${folder}/bare`, suite("bare", SMALL), BARE),
});
