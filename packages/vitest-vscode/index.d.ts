import type { Plugin } from "vitest/config";

/** Relative paths start at Vitest's root. */
export interface ExtensionHostOptions {
  /** The folder with the extension's package.json, or several. The default is Vitest's root. */
  extensionDevelopmentPath?: string | string[];
  /** For VS Code. A folder or a `.code-workspace` among them is opened. */
  launchArgs?: string[];
  /** A desktop build or a server to use, so that nothing is downloaded. */
  vscodeExecutablePath?: string;
  /** Where downloads are kept. */
  cachePath?: string;
  /** Such as `1.96.0`, `stable`, `insiders` or `floor`. The default is the newest in `engines.vscode`. */
  version?: string;
  /** The watcher runs again in the same host, with the state that the last run left. */
  reuseHost?: boolean;
  /** How long the host may take to start. No test's timeout includes that time. */
  startupTimeoutMs?: number;
  /** Opens the inspector on 127.0.0.1 and lifts the timeouts. `break` waits for the debugger. */
  debug?: boolean | { port?: number; break?: boolean };
}

/** Runs the project's tests in a VS Code Extension Host, where they can import `vscode`. */
export function vscodeExtensionHost(options?: ExtensionHostOptions): Plugin;
