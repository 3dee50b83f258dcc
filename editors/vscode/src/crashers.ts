import fs from "node:fs";
import * as vscode from "vscode";
import type { RequestType } from "vscode-languageclient/node";
import { showDecoded } from "./decoded_inputs";
import { locationOf, uriOf } from "./places";
import * as protocol from "./protocol";
import { selectWrittenLine } from "./revealing";
import type { Server } from "./server";
import { messageOf, plainLabel, showError } from "./text";
import { prepareToRun } from "./trust";

/** The commands that a notice offers. */
const ACTIONS = {
  decodeCrasher: "Show Decoded Input",
  promote: "Promote to Seed",
  debugCrasher: "Debug Crasher",
};
const MOST_CAUSE_LENGTH = 200;

/** What can be done with the inputs that fuzzing has found in one folder. */
export class Crashers {
  /** What closes each notice, by its corpus file. */
  private readonly notices = new Map<string, () => void>();

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    private readonly server: Server,
  ) {}

  /** An extension can close a notice of progress and no other, so this is one, with links. */
  announce(target: string, message: string, file: string): void {
    const cause = message.split("\n")[0].slice(0, MOST_CAUSE_LENGTH);
    const order = JSON.stringify([{ folder: `${this.folder.uri}`, files: [file] }]);
    const query = encodeURIComponent(order).replaceAll("(", "%28").replaceAll(")", "%29");
    const links = Object.entries(ACTIONS).map(
      ([command, label]) => `[${label}](command:assay.${command}?${query})`,
    );
    const title = plainLabel(`${target} has a new crasher: ${cause}`);
    this.notices.get(file)?.();
    void vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (progress, token) =>
        new Promise<void>((close) => {
          this.notices.set(file, close);
          token.onCancellationRequested(() => close());
          progress.report({ message: links.join(" · "), increment: 100 });
        }),
    );
  }

  /** Those of crashers that were promoted or removed, here or in a terminal. */
  closeSettledNotices(): void {
    for (const [file, close] of this.notices) {
      if (fs.existsSync(uriOf(this.folder, file).fsPath)) continue;
      this.notices.delete(file);
      close();
    }
  }

  /** The server reveals the new seeds, and tells of those that it could not write. */
  async promote(selection: protocol.Selection): Promise<void> {
    const promotions = await this.ask(protocol.promote, "Promoting to a seed", selection);
    const seed = promotions.flatMap((each) => locationOf(this.folder, each) ?? []).at(-1);
    if (seed) await selectWrittenLine(seed);
  }

  replay(selection: protocol.Selection): Promise<protocol.Crasher[]> {
    return this.ask(protocol.triage, "Replaying the crasher", selection);
  }

  async decode(selection: protocol.Selection): Promise<void> {
    for (const crasher of await this.replay(selection)) await showDecoded(this.folder, crasher);
  }

  dispose(): void {
    for (const close of this.notices.values()) close();
  }

  /** None if it was refused or cancelled. */
  private async ask<Finding>(
    method: RequestType<protocol.Selection, protocol.Findings<Finding>, void>,
    title: string,
    selection: protocol.Selection,
  ): Promise<Finding[]> {
    if (!(await prepareToRun())) return [];
    try {
      const { crashers, interrupted } = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title, cancellable: true },
        (_, token) => this.server.send(method, selection, token),
      );
      if (interrupted) return [];
      if (crashers.length === 0) showError("the crasher is gone: it was promoted or removed");
      return crashers;
    } catch (error) {
      showError(messageOf(error));
      return [];
    } finally {
      this.closeSettledNotices();
    }
  }
}
