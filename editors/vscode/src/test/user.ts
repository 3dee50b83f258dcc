// Stands in for the user, whom an Extension Host gives no way to see or to answer.
import * as vscode from "vscode";
import type { Explorer } from "../explorer";

export interface Notice {
  title: string;
  links: Map<string, () => Thenable<unknown>>;
  closed: Thenable<unknown>;
}

/** What the editor is told during one test. Call `leave` after it. */
export class User {
  readonly errors: string[] = [];
  readonly enqueued: string[] = [];
  /** Those of each test's last failure, by its label. */
  readonly messages = new Map<string, vscode.TestMessage[]>();
  output = "";
  private readonly restorers: (() => void)[] = [];

  constructor({ controller }: Explorer) {
    this.replace(
      vscode.window,
      "showErrorMessage",
      async (text: string) => void this.errors.push(text),
    );
    const create = controller.createTestRun;
    this.replace(controller, "createTestRun", (...values: Parameters<typeof create>) => {
      const run = create(...values);
      const { enqueued, failed, appendOutput } = run;
      run.failed = (item, messages, ...rest) => {
        this.messages.set(item.label, [messages].flat());
        failed(item, messages, ...rest);
      };
      run.enqueued = (item) => {
        this.enqueued.push(item.label);
        enqueued(item);
      };
      run.appendOutput = (text, ...rest) => {
        this.output += text;
        appendOutput(text, ...rest);
      };
      return run;
    });
  }

  /** The next notice that offers links, with the way to follow each and to see it go. */
  nextNotice(): Promise<Notice> {
    const real = vscode.window.withProgress;
    type Work = Parameters<typeof real>[1];
    return new Promise((resolve) =>
      this.replace(vscode.window, "withProgress", (options: vscode.ProgressOptions, work: Work) => {
        const links = new Map<string, () => Thenable<unknown>>();
        const report = ({ message = "" }) => {
          for (const [, label, command, query] of message.matchAll(
            /\[(.*?)]\(command:(.*?)\?(.*?)\)/g,
          )) {
            const values = JSON.parse(decodeURIComponent(query));
            links.set(label, () => vscode.commands.executeCommand(command, ...values));
          }
        };
        const closed = real(options, (_, token) => work({ report }, token));
        if (links.size > 0) resolve({ title: options.title ?? "", links, closed });
        return closed;
      }),
    );
  }

  /** Gives the text of the next information message, and presses that button if it has it. */
  nextInformation(button?: string): Promise<string> {
    return new Promise((resolve) =>
      this.replace(
        vscode.window,
        "showInformationMessage",
        async (text: string, ...buttons: string[]) => {
          resolve(text);
          return buttons.find((each) => each === button);
        },
      ),
    );
  }

  /** One label for each list that is to come. */
  pick(...labels: string[]): void {
    this.replace(vscode.window, "showQuickPick", async (choices: vscode.QuickPickItem[]) => {
      const wanted = labels.shift();
      return choices.find(({ label }) => label === wanted);
    });
  }

  type(text: string): void {
    this.replace(vscode.window, "showInputBox", async () => text);
  }

  /** Without a file, the dialogs are dismissed. */
  chooseFile(file?: string): void {
    const uri = file === undefined ? undefined : vscode.Uri.file(file);
    this.replace(vscode.window, "showSaveDialog", async () => uri);
    this.replace(vscode.window, "showOpenDialog", async () => uri && [uri]);
  }

  /** Gives the address that is opened in a browser next. */
  nextAddress(): Promise<string> {
    return new Promise((resolve) =>
      this.replace(vscode.env, "openExternal", async (uri: vscode.Uri) => {
        resolve(uri.toString(true));
        return true;
      }),
    );
  }

  /** Presses Cancel on a progress notification at the first message that matches, and gives that. */
  cancelProgress(awaited: RegExp): Promise<string> {
    const source = new vscode.CancellationTokenSource();
    type Work = Parameters<typeof vscode.window.withProgress>[1];
    return new Promise((resolve) => {
      const report = ({ message = "" }) => {
        if (!awaited.test(message)) return;
        resolve(message);
        source.cancel();
      };
      this.replace(vscode.window, "withProgress", (_: unknown, work: Work) =>
        work({ report }, source.token),
      );
    });
  }

  leave(): void {
    for (const restore of this.restorers.reverse()) restore();
  }

  private replace<Owner>(owner: Owner, name: keyof Owner, fake: unknown): void {
    const real = owner[name];
    this.restorers.push(() => (owner[name] = real));
    owner[name] = fake as typeof real;
  }
}
