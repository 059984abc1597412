// Folders and repositories that last as long as the test file.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SCRIPTED_GAME = readFileSync("tests/e2e/games/scripted.py", "utf8");

const folders = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, maxRetries: 3 });
});

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "perfd-test-")));
  return folders.at(-1);
}

export const fileText = (content) =>
  typeof content === "string" ? content : JSON.stringify(content);

export class Repository {
  /** Opens the one in `folder`, or starts one there. */
  constructor(folder = scratchFolder()) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
    this.git("-c", "init.defaultBranch=main", "init", "--quiet");
  }

  git(...words) {
    const author = ["-c", "user.name=test", "-c", "user.email="];
    return execFileSync("git", [...author, ...words], { cwd: this.folder })
      .toString()
      .trim();
  }

  /** `files` maps names to text, or to values for JSON. Returns the hash. */
  commit(subject, files = {}) {
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(this.folder, name), fileText(content));
    }
    this.git("add", "--all");
    this.git("commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--message", subject);
    return this.git("rev-parse", "HEAD");
  }
}
