import * as vscode from "vscode";
import { type LanguageClient, type RequestType, State } from "vscode-languageclient/node";
import { clientFor } from "./connection";
import * as protocol from "./protocol";
import { messageOf } from "./text";

export interface ServerListener {
  /** A server is on its way, which knows nothing of what its predecessor sent. */
  onStarting(): void;
  onRunning(): void;
  /** With a problem, no other follows by itself. */
  onStopped(problem?: string): void;
  onTree(change: protocol.TreeChange): void;
}

type EventListener = (events: (protocol.RunEvent | protocol.WatchEvent)[]) => void;

/** One folder's `assay serve`, across its restarts. */
export class Server {
  private readonly runs = new Map<number, EventListener>();
  private readonly disconnected = new vscode.EventEmitter<void>();
  private readonly restarted = new vscode.EventEmitter<boolean>();
  private runCount = 0;
  private isDisposed = false;
  private client: Promise<LanguageClient>;

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    private readonly extension: vscode.Uri,
    private readonly log: vscode.OutputChannel,
    private readonly listener: ServerListener,
  ) {
    this.client = this.connect();
  }

  /** The client leaves a request open if it gives up on a server that hangs. */
  async send<Params, Reply>(
    method: RequestType<Params, Reply, void>,
    params: Params,
    token?: vscode.CancellationToken,
  ): Promise<Reply> {
    const reply = (await this.client).sendRequest(method, params, token);
    return new Promise((resolve, reject) => {
      const listener = this.disconnected.event(() => reject(new Error("it was stopped")));
      reply.then(resolve, reject).finally(() => listener.dispose());
    });
  }

  /** Sends a run or a watch, whose events go to `take` until its reply. */
  async order<Reply>(
    method: RequestType<protocol.Order, Reply, void>,
    order: Omit<protocol.Order, "run">,
    take: EventListener,
    token?: vscode.CancellationToken,
  ): Promise<Reply> {
    const run = ++this.runCount;
    this.runs.set(run, take);
    try {
      return await this.send(method, { ...order, run, releases: true }, token);
    } finally {
      this.runs.delete(run);
    }
  }

  /** Lets a process go on that waits for its debugger. */
  async release(process: number): Promise<void> {
    await (await this.client).sendNotification(protocol.release, { process });
  }

  /** Waits for the next server. False if there will be none, or the wait is cancelled. */
  async successor(token: vscode.CancellationToken): Promise<boolean> {
    if (this.isDisposed || token.isCancellationRequested) return false;
    const listeners: vscode.Disposable[] = [];
    return new Promise<boolean>((resolve) =>
      listeners.push(
        this.restarted.event(resolve),
        token.onCancellationRequested(() => resolve(false)),
      ),
    ).finally(() => vscode.Disposable.from(...listeners).dispose());
  }

  async restart(): Promise<void> {
    this.client = this.disconnect().then(() => this.connect());
    await this.client.catch(() => {});
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.restarted.fire(false);
    await this.disconnect();
  }

  private connect(): Promise<LanguageClient> {
    const client = clientFor(this.folder, this.extension, this.log);
    client.onNotification(protocol.tree, (change) => this.listener.onTree(change));
    client.onNotification(protocol.runEvents, ({ run, events }) => this.runs.get(run)?.(events));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) return this.listener.onStarting();
      if (newState !== State.Running) return this.listener.onStopped();
      this.listener.onRunning();
      this.restarted.fire(true);
    });
    const started = client.start().then(() => client);
    started.catch((error: unknown) =>
      this.listener.onStopped(
        `Cannot start assay (${messageOf(error)}): check the setting assay.path`,
      ),
    );
    return started;
  }

  private async disconnect(): Promise<void> {
    await this.client.then((client) => client.dispose()).catch(() => {});
    this.disconnected.fire();
  }
}
