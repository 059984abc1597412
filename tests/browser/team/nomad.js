// Stands in for Nomad, which needs root and a network of its own. The workers are real: each job
// that perfd dispatches starts `perfd node` here, with CLASS set for the game to see.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import { BIN } from "../harness.js";

/** `perfdUrl` is a function, since perfd starts later. */
export async function startNomad(folder, perfdUrl) {
  const workers = new Map();

  function dispatch(machineClass, { Payload, IdPrefixTemplate }) {
    const id = `${IdPrefixTemplate}-${workers.size}`;
    const data = join(folder, machineClass);
    const ticket = join(data, `${id}.json`);
    mkdirSync(data, { recursive: true });
    writeFileSync(ticket, Payload, "base64");
    const child = spawn(
      `${BIN}/perfd`,
      ["node", "--server", perfdUrl(), "--ticket", ticket, "--data", data, "--name", id],
      { env: { ...process.env, CLASS: machineClass, TMPDIR: data }, stdio: "ignore" },
    );
    workers.set(id, { child, exited: once(child, "close") });
    return { DispatchedJobID: id };
  }

  async function answer(request) {
    const [, job, action] = request.url.match(/^\/v1\/job\/([^/?]+)\/?(\w*)/) ?? [];
    if (action === "dispatch") return dispatch(job.replace("perfd-", ""), await json(request));
    if (action === "allocations") return [];
    const child = workers.get(job)?.child;
    if (request.method === "DELETE") child?.kill();
    return { Status: child?.exitCode === null && !child.signalCode ? "running" : "dead" };
  }

  const server = createServer(async (request, reply) =>
    reply.end(JSON.stringify(await answer(request))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async stop() {
      server.close();
      server.closeAllConnections();
      for (const { child } of workers.values()) child.kill();
      await Promise.all([...workers.values()].map(({ exited }) => exited));
    },
  };
}
