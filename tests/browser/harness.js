// What a browser test stands on: a scratch repository, a real perfd, and real browsers.
//
//   const repo = new Repository();
//   repo.commit("Start", { "game.py": SCRIPTED_GAME, "game.json": {}, "perf.toml": CONFIG });
//   const perfd = await startPerfd(repo.folder, scratchFolder(), ...QUICKLY);
//   const page = await openPage(await launchChromium(), perfd.url);
//
// team.js has a server that is full already.
export * from "./harness/browsers.js";
export * from "./harness/perfd.js";
export * from "./harness/scratch.js";
