// A VS Code server with the packaged extension, seen through Chromium as a user sees it.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const PATIENCE = Number(process.env.ASSAY_PATIENCE_MS ?? 180_000);
const LINE_HEIGHT = 20;
const SETTINGS = {
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: false },
  "extensions.ignoreRecommendations": true,
  "window.autoDetectColorScheme": true,
  "git.enabled": false,
  "testing.displayedCoveragePercent": "statement",
};

/** @param {string} name */
function programNamed(name) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = folders
    .map((folder) => path.join(folder, name))
    .find((each) => fs.existsSync(each));
  if (!found) throw new Error(`${name} is not on PATH: see ./dev env`);
  return found;
}

/** VS Code's own server within code-server, which takes a connection token, and its Node. */
function serverCommand() {
  const launcher = programNamed("code-server");
  const prefix = path.join(path.dirname(launcher), "..");
  const main = ["share/code-server", "lib/code-server", "."]
    .map((folder) => path.join(prefix, folder, "lib/vscode/out/server-main.js"))
    .find((each) => fs.existsSync(each));
  if (!main) throw new Error(`cannot find VS Code's server beside ${launcher}`);
  return [path.join(path.dirname(launcher), "node"), main];
}

/** Packages the checkout's extension. @param {string} folder */
function makePackage(folder) {
  const vsix = path.join(folder, "assay.vsix");
  execFileSync(process.execPath, [
    fileURLToPath(new URL("../bundle.mjs", import.meta.url)),
    "--package",
    vsix,
  ]);
  return vsix;
}

/** Installs a package, and serves it. @param {string} data @param {string} vsix @param {boolean} asksForTrust */
async function startServer(data, vsix, asksForTrust) {
  for (const scope of ["Machine", "User"]) {
    fs.mkdirSync(path.join(data, "data", scope), { recursive: true });
    fs.writeFileSync(path.join(data, "data", scope, "settings.json"), JSON.stringify(SETTINGS));
  }
  const token = randomUUID();
  fs.writeFileSync(path.join(data, "token"), token);
  const [node, main] = serverCommand();
  const profile = [
    main,
    "--server-data-dir",
    data,
    "--user-data-dir",
    path.join(data, "data"),
    "--extensions-dir",
    path.join(data, "extensions"),
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", TMPDIR: data, XDG_RUNTIME_DIR: data };
  execFileSync(node, [...profile, "--install-extension", vsix], { env });

  const listening = [
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "--connection-token-file",
    path.join(data, "token"),
  ];
  const quiet = [
    "--telemetry-level",
    "off",
    "--force-disable-user-env",
    ...(asksForTrust ? [] : ["--disable-workspace-trust"]),
  ];
  const server = spawn(node, [...profile, ...listening, ...quiet], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const stopServer = () =>
    server.exitCode === null && server.pid && process.kill(-server.pid, "SIGKILL");
  process.once("exit", stopServer);
  const port = await new Promise((resolve, reject) => {
    server.stdout.on("data", (text) =>
      /bound to 127\.0\.0\.1:(\d+)/.exec(text)?.slice(1).forEach(resolve),
    );
    server.once("exit", () => reject(new Error("the VS Code server ended")));
  });

  const stop = async () => {
    process.off("exit", stopServer);
    if (stopServer()) await once(server, "exit");
  };
  return { address: `http://127.0.0.1:${port}/?tkn=${token}`, stop };
}

/** From the Testing view's menu. @param {"Run" | "Coverage" | "Coverage per Test"} profile */
async function startContinuousRun(page, profile = "Run") {
  const choice = page.locator(".monaco-menu .action-item:not(.disabled)", { hasText: profile });
  // The menu closes if the toolbar is drawn again, as it is when results come.
  for (let tries = 5; ; tries--) {
    await page.locator(".test-explorer-header").hover();
    await page
      .locator('.sidebar .monaco-dropdown-with-primary:has([class*="continuous"])')
      .locator(".monaco-dropdown:visible")
      .click();
    try {
      await choice.first().hover({ timeout: 5000 });
      break;
    } catch (error) {
      if (tries === 1) throw error;
    }
  }
  await page.keyboard.press("Enter");
  await page.locator(".statusbar-item", { hasText: "1 watching" }).waitFor();
}

/** Clicks a lens on the line of a text. @param {RegExp} text @param {string} name */
async function clickLens(page, text, name) {
  const line = page.locator(".view-line", { hasText: text });
  const lenses = page.locator(".codelens-decoration").getByRole("button", { name, exact: true });
  const top = async (locator) => (await locator.boundingBox())?.y;
  // Lenses come after the text, and push it down.
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline;) {
    for (const lens of await lenses.all()) {
      const gap = (await top(line)) - (await top(lens));
      if (gap > 0 && gap < LINE_HEIGHT) return lens.click();
    }
    await page.evaluate("new Promise(requestAnimationFrame)");
  }
  throw new Error(`${text} has no lens ${name}`);
}

export function openBrowser() {
  return chromium.launch({
    executablePath: programNamed("chromium"),
    args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** @param {string} workspace @param {{ asksForTrust?: boolean, vsix?: string }} options */
export async function openEditor(workspace, { asksForTrust = false, vsix } = {}) {
  const data = fs.mkdtempSync(path.join(os.tmpdir(), "assay-editor-"));
  const server = await startServer(data, vsix ?? makePackage(data), asksForTrust);
  const browser = await openBrowser();
  const page = await browser.newPage({
    viewport: { width: 1560, height: 800 },
    colorScheme: "dark",
  });
  page.setDefaultTimeout(PATIENCE);
  const kind = workspace.endsWith(".code-workspace") ? "workspace" : "folder";
  await page.goto(`${server.address}&${kind}=${encodeURIComponent(workspace)}`);
  return {
    page,
    /** A row of the Testing view. @param {RegExp | string} label as a screen reader has it */
    row: (label) => page.locator(".test-explorer").getByRole("treeitem", { name: label }),
    /** Picks from the quick input. @param {string} text `>` and a command, or a file's name or path */
    async pick(text) {
      const input = page.locator(".quick-input-box input");
      const choice = page
        .locator(".quick-input-list .monaco-list-row")
        .filter({
          has: page.locator(".label-name", {
            hasText: new RegExp(`^${path.basename(text.replace(">", ""))}$`),
          }),
        })
        .first();
      // A window that is still starting moves the focus, which closes the quick input.
      const deadline = Date.now() + PATIENCE;
      for (let isFirst = true; ; isFirst = false) {
        if (isFirst || !(await input.isVisible()))
          await page.locator(".command-center-quick-pick").click();
        try {
          await input.fill(text, { timeout: PATIENCE / 10 });
          return await choice.click({ timeout: PATIENCE / 10 });
        } catch (error) {
          if (Date.now() > deadline) throw error;
        }
      }
    },
    async reload() {
      const loaded = page.waitForEvent("load");
      await this.pick(">Developer: Reload Window");
      await loaded;
    },
    startContinuousRun: (profile) => startContinuousRun(page, profile),
    clickLens: (text, name) => clickLens(page, text, name),
    /** Opens the Testing view, and waits for tests that have never run. */
    async showTests() {
      await page.getByRole("tab", { name: /^Testing/ }).click();
      await this.row(/Not yet run/)
        .first()
        .waitFor();
    },
    /** Runs all tests, which must pass, and gives their totals. */
    async runAll() {
      const summary = page.locator(".result-summary");
      await page.locator(".sidebar .codicon-testing-run-all-icon").first().click();
      await summary.locator(".codicon-loading").waitFor();
      await summary.locator(".codicon-testing-passed-icon").waitFor();
      // A run opens the results by itself only once VS Code has been idle after its start.
      if (!(await page.locator(".part.panel").isVisible())) await this.pick(">Test: Show Output");
      return page
        .getByText(/^\d+\spassed\sin\s/)
        .last()
        .textContent();
    },
    async close() {
      await browser.close();
      await server.stop();
      fs.rmSync(data, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
