import * as vscode from "vscode";

/** A notification with a Cancel button, which stays until its work ends. */
export class Progress {
  private progress?: vscode.Progress<{ message: string }>;
  private close?: () => void;

  constructor(title: string, cancel: () => void) {
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    void vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (progress, token) => {
        this.progress = progress;
        token.onCancellationRequested(cancel);
        return closed;
      },
    );
  }

  show(message: string): void {
    this.progress?.report({ message });
  }

  end(): void {
    this.close?.();
  }
}
