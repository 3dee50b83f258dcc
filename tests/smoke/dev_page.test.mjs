// The page of `assay dev`: its server by itself, and its panels in Chromium.
// With ASSAY_SCREENSHOTS=FOLDER, it keeps a picture of each theme.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { delimiter, join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { chromium } from "playwright-core";
import { folderWith, repository } from "./support.mjs";

const MAIN = `exports.activate = async (api) => {
  await api.panels.onMessage(async ({ verseId }, sender) => {
    console.log("<b>asked</b> by", sender.panelTypeId);
    return (await api.bible.getVerse(verseId)).text;
  });
  await api.runtime.expose("say", (text) => api.panels.postMessage(text));
};`;
const PANEL = `const show = (id, text) => (document.getElementById(id).textContent = text);
const ask = (verseId) => parent.postMessage({ kind: "request", id: "1", method: "panel.invoke", args: [{ verseId }] }, "*");
addEventListener("message", ({ data }) => {
  if (data.kind === "response") show("answer", data.error?.code ?? data.result);
  else show("event", data.channel + " " + JSON.stringify(data.payload));
});
document.getElementById("ask").addEventListener("click", () => ask(43011035));
document.getElementById("err").addEventListener("click", () => ask(0));
document.body.dataset.bridge = typeof __extensionBridge;`;
const pageWith = (
  more,
) => `<!doctype html><button id="ask">Ask</button><button id="err">Err</button>
<p id="answer"></p><p id="event"></p><script src="/ui/panel.js"></script>
${more}`;

function packageWith({ bibleApp = "^0.2.1", ...files } = {}) {
  return folderWith({
    "extension.json": {
      ...{ id: "ext.test.sample", name: "Sample", version: "1.0.0", publisher: "test" },
      engines: { bibleApp },
      main: "main.js",
      activationEvents: ["onStartupFinished"],
      permissions: ["ui:contribute-pane"],
      contributes: {
        commands: [{ id: "say", title: "Say", handlerEndpoint: "say" }],
        panelTypes: [{ id: "p", title: "<i>Verse</i>", uiEntry: "ui/index.html" }],
      },
    },
    "smoke.corpus.json": { panelMessages: [{ verseId: 1001001 }] },
    "main.js": MAIN,
    "ui/index.html": pageWith(""),
    "ui/panel.js": PANEL,
    ...files,
  });
}

/** Runs `assay dev` until the test ends, and waits for its first smoke run. */
async function develop(context, folder) {
  const log = join(folderWith({}), "dev.log");
  const child = spawn(resolve(process.env.ASSAY_BINARY), ["dev", "--log", log], {
    cwd: folder,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  context.after(async () => {
    child.stdin.end("quit\n");
    assert.deepEqual(await closed, [0, null]);
  });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  async function printed(pattern) {
    const signal = AbortSignal.timeout(60_000);
    while (!pattern.test(output)) {
      await once(child.stdout, "data", { signal }).catch(() => assert.match(output, pattern));
    }
  }
  await printed(/\d+ passed/);
  return { address: new URL(/http:\S+/.exec(output)[0]), printed };
}

/** The path goes as it is written. */
async function ask({ port }, path, { host = "127.0.0.1", method = "GET", body } = {}) {
  const sent = request({ host: "127.0.0.1", port, path, method, headers: { host } }).end(body);
  const [response] = await once(sent, "response");
  const text = Buffer.concat(await response.toArray()).toString();
  return { status: response.statusCode, headers: response.headers, text };
}

test("the server wants its tokens, and gives only the package's files", async (context) => {
  const folder = packageWith({ ".env": "private", "ui/a b.txt": "spaced" });
  const outside = folderWith({ "note.txt": "private" });
  symlinkSync(join(outside, "note.txt"), join(folder, "ui/out.txt"));
  symlinkSync("../.env", join(folder, "ui/hidden.txt"));
  symlinkSync("a b.txt", join(folder, "ui/in.txt"));
  const { address } = await develop(context, folder);
  const [host] = /\w+\.localhost/.exec((await ask(address, address.pathname)).text);
  const statusOf = async (...values) => (await ask(address, ...values)).status;

  for (const path of ["/ui/a%20b.txt?v=1", "/ui/in.txt"]) {
    assert.equal((await ask(address, path, { host })).text, "spaced");
  }
  const { headers } = await ask(address, "/ui/index.html", { host });
  assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self' ext-ui/);
  const beside = `${outside.split("/").pop()}/note.txt`;
  for (const path of [
    "/.env",
    "/ui/out.txt",
    "/ui/hidden.txt",
    "/ui",
    "/",
    `/../${beside}`,
    `/%2e%2e%2f${beside}`,
    `/${outside}/note.txt`,
  ]) {
    assert.equal(await statusOf(path, { host }), 404, path);
  }
  for (const path of ["/main.js%00.png", "/%zz", "/%4"]) {
    assert.equal(await statusOf(path, { host }), 400, path);
  }
  assert.equal(await statusOf("/main.js"), 403);
  assert.equal(await statusOf("/main.js", { host: "other.localhost" }), 403);
  assert.equal(await statusOf(address.pathname, { host: "other.test" }), 403);
  assert.equal(await statusOf(`${address.pathname}main.js`), 404);
  const post = { method: "POST", body: "reload" };
  assert.equal(await statusOf("/order", post), 403);
  assert.equal(await statusOf(`/${host.split(".")[0]}/order`, post), 403);
  assert.equal(await statusOf(`${address.pathname}panel`, post), 400);
  assert.equal(await statusOf(`${address.pathname}order`, post), 200);
});

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

describe("in a browser", () => {
  let browser;
  before(async () => {
    const rules = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost";
    browser = await chromium.launch({
      executablePath,
      args: ["--no-proxy-server", `--host-resolver-rules=${rules}`],
    });
  });
  after(() => browser.close());

  async function open(context, folder) {
    const { address, printed } = await develop(context, folder);
    const page = await browser.newPage({ viewport: { width: 900, height: 340 } });
    page.setDefaultTimeout(60_000);
    await page.goto(address.href);
    const panel = page.frameLocator("iframe");
    async function call(hook, value) {
      await page.selectOption("#hook", hook);
      await page.fill("#value", value);
      await page.click("#send");
    }
    const logged = (text) => page.getByRole("log").getByText(text).first().waitFor();
    const shown = (text) => panel.getByText(text).waitFor();
    return { page, panel, call, logged, shown, printed };
  }

  test("a panel talks with its extension, reloads, and reports what is blocked", async (context) => {
    const folder = packageWith();
    const { page, panel, call, logged, shown, printed } = await open(context, folder);
    await panel.locator("[data-bridge=undefined]").waitFor();
    assert.equal(await page.textContent("h2"), "<i>Verse</i>");
    assert.equal(await page.getAttribute("iframe", "sandbox"), "allow-scripts allow-forms");

    await panel.locator("#ask").click();
    await shown("Jesus wept.");
    await logged("[ext.test.sample] <b>asked</b> by ext.test.sample.p");
    await panel.locator("#err").click();
    await shown("RpcProtocolError");
    await logged("there is no verse with that id");

    await call("command:say", '"peace"');
    await shown('panel.message "peace"');
    await call("event:verse.activeChanged", '{"verseId": 19023001}');
    await shown("verse.activeChanged 19023001");
    await page.click("#theme");
    await shown('theme.changed {"mode":"dark"}');

    const html = join(folder, "ui/index.html");
    writeFileSync(html, pageWith(`<p>Edited</p><script>document.body.append("ran")</script>`));
    await shown("Edited");
    await logged("(script-src-elem) has blocked inline code at ui/index.html:3");
    await printed(/the panel <i>Verse<\/i>: .* has blocked inline code/);
    assert.doesNotMatch(await panel.locator("body").innerText(), /ran/);

    rmSync(join(folder, "ui"), { recursive: true });
    await shown("The package has no such file.");
    mkdirSync(join(folder, "ui"));
    writeFileSync(html, pageWith(""));
    await logged("ui/panel.js has not loaded");
    writeFileSync(join(folder, "ui/panel.js"), `${PANEL}\nask(1001001);`);
    await shown("In the beginning");

    // A bundler may empty its folder and fill it again at once.
    rmSync(join(folder, "ui"), { recursive: true });
    mkdirSync(join(folder, "ui"));
    writeFileSync(join(folder, "ui/panel.js"), `${PANEL}\nask(1001001);`);
    for (const text of ["Rebuilt", "Followed"]) {
      writeFileSync(html, pageWith(text));
      await shown(text);
    }

    writeFileSync(join(folder, "main.js"), MAIN.replace(").text", ").reference"));
    await shown("Genesis 1:1");
  });

  test("a panel of the first generation has its bridge", async (context) => {
    const script = `__extensionBridge.onMessage((text) => document.body.append(text));
      __extensionBridge.postMessage({ verseId: 43011035 }).then((text) => document.body.append(text));`;
    const { call, shown } = await open(
      context,
      packageWith({ bibleApp: "^1.0.0", "ui/panel.js": script }),
    );
    await shown("Jesus wept.");
    await call("command:say", '"peace"');
    await shown("peace");
  });

  test("the example shows the verse that is fired, in both themes", async (context) => {
    const { page, panel, call, logged, shown } = await open(
      context,
      join(repository, "examples/bible-extension"),
    );
    await panel.locator("html[style*=light]").waitFor();
    await call("event:verse.activeChanged", '{"verseId": 43003016}');
    await shown("For God so loved");
    await logged("pass event:verse.activeChanged");
    const grounds = new Set();
    for (const theme of ["light", "dark"]) {
      if (theme === "dark") await panel.locator("html[style*=dark]").waitFor();
      grounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
      const folder = process.env.ASSAY_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `dev-${theme}.png`) });
      await page.click("#theme");
    }
    assert.equal(grounds.size, 2);
  });
});
