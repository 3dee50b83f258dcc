// Providers of virtual documents and of webview views as hooks. Each is called once.
"use strict";
/** @import { TextDocumentContentProvider, WebviewView, WebviewViewProvider } from "vscode" */
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host } from "./types.js" */

const { contributedViews } = require("./contributions.cjs");
const { isCancellation, isMissingCode } = require("./errors.cjs");
const { intercept, record } = require("./intercept.cjs");

/** A view whose page never runs. @param {Host} host @param {string} viewType @returns {WebviewView} */
function viewOf({ vscode }, viewType) {
  const never = () => new vscode.Disposable(() => {});
  return {
    viewType,
    visible: true,
    show() {},
    onDidDispose: never,
    onDidChangeVisibility: never,
    webview: {
      html: "",
      options: {},
      cspSource: "https://editor.invalid",
      asWebviewUri: (uri) => uri,
      postMessage: async () => true,
      onDidReceiveMessage: never,
    },
  };
}

class Contents {
  /** @type {Map<string, TextDocumentContentProvider>} */
  schemes = new Map();
  /** @type {Map<string, WebviewViewProvider>} */
  views = new Map();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    const { window, workspace } = host.vscode;
    intercept(workspace, "registerTextDocumentContentProvider", (original, scheme, provider) =>
      record(this.schemes, scheme, provider, original(scheme, provider)),
    );
    intercept(window, "registerWebviewViewProvider", (original, id, provider, options) =>
      record(this.views, id, provider, original(id, provider, options)),
    );
  }

  /**
   * @param {(token: import("vscode").CancellationToken) => unknown} work
   * @param {string | false} doubt why the editor might never make this call
   */
  async #attempt(work, doubt) {
    try {
      return await work(new this.host.vscode.CancellationTokenSource().token);
    } catch (error) {
      if (isCancellation(error)) return undefined;
      if (!doubt || isMissingCode(error)) throw error;
      return this.host.stage.unsupported(`it threw, but ${doubt}`);
    }
  }

  /** @param {string} scheme @param {TextDocumentContentProvider} provider */
  #provide(scheme, provider) {
    const uri = this.host.vscode.Uri.from({ scheme, path: "/sample.txt" });
    return this.#attempt(
      (token) => provider.provideTextDocumentContent(uri, token),
      "it may need a Uri of its own making",
    );
  }

  /** @param {string} id @param {WebviewViewProvider} provider */
  #resolve(id, provider) {
    const contribution = contributedViews(this.host.stage).find((each) => each.id === id);
    return this.#attempt(
      (token) => provider.resolveWebviewView(viewOf(this.host, id), { state: undefined }, token),
      (!contribution || Boolean(contribution.when)) && "the editor does not always show this view",
    );
  }

  /** @returns {Hook[]} */
  hooks() {
    return [
      ...[...this.schemes].map(([name, provider]) => ({
        kind: "content",
        name,
        call: () => this.#provide(name, provider),
      })),
      ...[...this.views].map(([name, provider]) => ({
        kind: "webviewView",
        name,
        call: () => this.#resolve(name, provider),
      })),
    ];
  }
}

module.exports = { Contents };
