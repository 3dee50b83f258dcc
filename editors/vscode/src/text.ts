// VS Code reads some sequences in labels and messages as icons, links or terminal codes.
import * as vscode from "vscode";

const ZERO_WIDTH_SPACE = "\u200b";

/** One line in which `$(name)` is no icon, and `[a](command:b)` no link. */
export function plainLabel(text: string): string {
  return text
    .replace(/\p{Cc}/gu, (control) =>
      control === "\n" ? "\\n" : `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
    )
    .replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

/** For the results console, which is a terminal. Of all control codes, only colours get through. */
export function terminalText(text: string): string {
  return (
    text
      // eslint-disable-next-line no-control-regex
      .replace(/(\x1b\[[\d;]*m|[\n\t])|\x1b\[[\d;?]*[A-Za-z]|\p{Cc}/gu, "$1")
      .replaceAll("\n", "\r\n")
  );
}

/** For a document, which shows no colours. */
export function withoutControls(text: string): string {
  // eslint-disable-next-line no-control-regex
  return text.replace(/([\n\t])|\x1b\[[\d;?]*[A-Za-z]|\p{Cc}/gu, "$1");
}

export function withLineEnd(text: string): string {
  return text.replace(/([^\n])$/, "$1\n");
}

/** The words as a POSIX shell takes them. */
export function shellLine(words: string[]): string {
  const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (/^[\w%+,./:=@-]+$/.test(word) ? word : quoted(word))).join(" ");
}

export function durationText(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(message: string): void {
  void vscode.window.showErrorMessage(`assay: ${plainLabel(message.split("\n")[0])}`);
}
