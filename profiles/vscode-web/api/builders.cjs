// The classes that build a text or a list piece by piece.
"use strict";

/** @typedef {string | ((inner: SnippetString) => unknown)} SnippetPart */

class MarkdownString {
  constructor(value = "", supportThemeIcons = false) {
    this.value = value;
    this.supportThemeIcons = supportThemeIcons;
  }

  /** @param {string} text */
  appendMarkdown(text) {
    this.value += text;
    return this;
  }

  /** @param {string} text */
  appendText(text) {
    return this.appendMarkdown(text.replace(/[\\`*_{}[\]()#+\-!~>]/g, "\\$&"));
  }

  /** @param {string} code */
  appendCodeblock(code, language = "") {
    return this.appendMarkdown(`\n\`\`\`${language}\n${code}\n\`\`\`\n`);
  }
}

class SnippetString {
  #tabstop = 1;

  constructor(value = "") {
    this.value = value;
  }

  /** @param {string} text */
  #append(text) {
    this.value += text;
    return this;
  }

  /** @param {SnippetPart} part */
  #nested(part) {
    const inner = new SnippetString();
    inner.#tabstop = this.#tabstop;
    if (typeof part === "function") part(inner);
    else inner.appendText(part);
    this.#tabstop = inner.#tabstop;
    return inner.value;
  }

  /** @param {string} text */
  appendText(text) {
    return this.#append(text.replace(/[$}\\]/g, "\\$&"));
  }

  appendTabstop(number = this.#tabstop++) {
    return this.#append(`$${number}`);
  }

  /** @param {SnippetPart} part */
  appendPlaceholder(part, number = this.#tabstop++) {
    return this.#append(`\${${number}:${this.#nested(part)}}`);
  }

  /** @param {string[]} choices */
  appendChoice(choices, number = this.#tabstop++) {
    return this.#append(`\${${number}|${choices.map((each) => each.replace(/[|\\,]/g, "\\$&"))}|}`);
  }

  /** @param {string} name @param {SnippetPart} [part] */
  appendVariable(name, part) {
    return this.#append(`\${${name}${part ? `:${this.#nested(part)}` : ""}}`);
  }
}

class SemanticTokensBuilder {
  /** @type {number[][]} */
  #tokens = [];
  #legend;

  /** @param {import("vscode").SemanticTokensLegend} [legend] */
  constructor(legend) {
    this.#legend = legend;
  }

  /** @param {any[]} values five numbers, or a range, a type and modifiers */
  push(...values) {
    if (typeof values[0] === "number")
      return void this.#tokens.push([...values.slice(0, 4), values[4] ?? 0]);
    const [{ start, end }, type, modifiers = []] = values;
    if (!this.#legend) throw new Error("Legend must be provided in constructor");
    if (start.line !== end.line) throw new Error("`range` cannot span multiple lines");
    const { tokenTypes, tokenModifiers } = this.#legend;
    if (!tokenTypes.includes(type)) throw new Error("`tokenType` is not in the provided legend");
    let bits = 0;
    for (const modifier of modifiers) {
      if (!tokenModifiers.includes(modifier))
        throw new Error("`tokenModifier` is not in the provided legend");
      bits |= 1 << tokenModifiers.indexOf(modifier);
    }
    this.#tokens.push([
      start.line,
      start.character,
      end.character - start.character,
      tokenTypes.indexOf(type),
      bits,
    ]);
  }

  /** @param {string} [resultId] */
  build(resultId) {
    const sorted = this.#tokens.sort(
      (first, second) => first[0] - second[0] || first[1] - second[1],
    );
    const data = sorted.flatMap(([line, character, ...rest], index) => {
      const [lastLine, lastCharacter] = sorted[index - 1] ?? [0, 0];
      return [line - lastLine, line === lastLine ? character - lastCharacter : character, ...rest];
    });
    return { data: new Uint32Array(data), resultId };
  }
}

module.exports = { MarkdownString, SemanticTokensBuilder, SnippetString };
