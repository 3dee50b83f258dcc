// What the editor needs of a provider's result. It clamps the end of a range, and so any end passes.
"use strict";
/** @import { Position, TextDocument } from "vscode" */

/** @typedef {{ document: TextDocument, position: Position, positions: Position[] }} Request */
/** @typedef {string | undefined | false} Fault */
/** @typedef {(value: any, request: Request, path: string) => Fault} Check */

const TOKEN_SIZE = 5;

/** @param {any} value */
const isPosition = (value) => value?.line >= 0 && value.character >= 0;
/** @param {any} value */
const isRange = (value) => isPosition(value?.start) && isPosition(value.end);
/** @param {Position} first @param {Position} second */
const compare = (first, second) => first.line - second.line || first.character - second.character;
/** @param {{ start: Position, end: Position }} outer @param {{ start: Position, end: Position }} inner */
const holds = (outer, inner) =>
  compare(outer.start, inner.start) <= 0 && compare(inner.end, outer.end) <= 0;

/** @param {Check} check @returns {Check} */
function each(check) {
  return (list, request, path) => {
    if (!Array.isArray(list)) return `${path} must be an array`;
    for (const [index, item] of list.entries()) {
      // The editor drops the holes of most lists.
      const fault = item && check(item, request, `${path}[${index}]`);
      if (fault) return fault;
    }
    return undefined;
  };
}

/** @type {Check} */
const anyRange = (value, _, path) => !isRange(value) && `${path} must be a Range`;

/** @type {Check} */
const range = (value, request, path) =>
  anyRange(value, request, path) ||
  (value.start.line >= request.document.lineCount &&
    `${path} starts past the document's last line`);

/** @type {Check} */
const ranged = (item, request, path) => range(item.range, request, `${path}.range`);

/** @type {Check} */
function location(item, request, path) {
  const [uri, field] = item.targetUri ? [item.targetUri, "targetRange"] : [item.uri, "range"];
  if (typeof uri?.scheme !== "string") return `${path}.uri must be a Uri`;
  const isHere = uri.toString() === request.document.uri.toString();
  return (isHere ? range : anyRange)(item[field], request, `${path}.${field}`);
}

/** @type {Check} */
function symbol(item, request, path) {
  if (!item.name) return `${path}.name must not be empty`;
  if (item.location && !item.selectionRange)
    return range(item.location.range, request, `${path}.location.range`);
  return (
    ranged(item, request, path) ||
    anyRange(item.selectionRange, request, `${path}.selectionRange`) ||
    (!holds(item.range, item.selectionRange) &&
      `${path}.selectionRange must lie within its range`) ||
    each(symbol)(item.children ?? [], request, `${path}.children`)
  );
}

/** @type {Check} */
function completion(item, { position }, path) {
  if (typeof (item.label?.label ?? item.label) !== "string")
    return `${path}.label must be a string`;
  const replaced = item.range?.replacing ?? item.range;
  if (!replaced) return undefined;
  const isOnLine =
    isRange(replaced) &&
    replaced.start.line === position.line &&
    replaced.end.line === position.line;
  return (
    !isOnLine && `${path}.range must lie on the line of the position, or the editor drops the item`
  );
}

/** @type {Check} */
function edit(item, request, path) {
  if (item.newEol && !item.range) return undefined;
  // The line after the last is a common way to say "at the end".
  return (
    anyRange(item.range, request, `${path}.range`) ||
    (item.range.start.line > request.document.lineCount &&
      `${path}.range starts past the document's last line`)
  );
}

/** @type {Check} */
function edits(list, request, path) {
  const fault = each(edit)(list, request, path);
  if (fault) return fault;
  const { document } = request;
  const spans = /** @type {{ range?: import("vscode").Range }[]} */ (list)
    .flatMap((item) => (item?.range ? [item.range] : []))
    .map(({ start, end }) =>
      [start, end].map(({ line, character }) =>
        document.offsetAt(request.position.with(line, character)),
      ),
    )
    .filter(([start, end]) => start < end)
    .sort((first, second) => first[0] - second[0]);
  return (
    spans.some(([start], index) => index > 0 && start < spans[index - 1][1]) &&
    `${path} has edits that overlap`
  );
}

/** @type {Check} */
function selectionRanges(list, request, path) {
  if (!Array.isArray(list)) return `${path} must be an array`;
  if (list.length === 0) return undefined;
  if (list.length !== request.positions.length)
    return `${path} must have one item for each position`;
  for (const [index, position] of request.positions.entries()) {
    let inner = { start: position, end: position };
    for (let item = list[index]; item; item = item.parent) {
      if (!isRange(item.range) || !holds(item.range, inner))
        return `${path}[${index}] must contain its position, and each parent its child`;
      inner = item.range;
    }
  }
  return undefined;
}

/** @type {Check} */
function tokens({ data }, { document }, path) {
  if (data?.length % TOKEN_SIZE !== 0) return `${path}.data must have five numbers for each token`;
  let line = 0;
  for (let index = 0; index < data.length; index += TOKEN_SIZE) line += data[index];
  return line >= document.lineCount && `${path} has a token past the document's last line`;
}

/** @type {Record<string, Check>} */
const CHECKS = {
  hover: (value, request, path) =>
    Array.isArray(value.contents)
      ? value.range && ranged(value, request, path)
      : `${path} must be a Hover, with an array of contents, or the editor drops it`,
  completions: (value, request, path) =>
    Array.isArray(value)
      ? each(completion)(value, request, path)
      : Array.isArray(value.items)
        ? each(completion)(value.items, request, `${path}.items`)
        : `${path} must be an array, or a CompletionList with an array of items`,
  locations: (value, request, path) =>
    (Array.isArray(value) ? each(location) : location)(value, request, path),
  ranged: each(ranged),
  symbols: each(symbol),
  workspaceSymbols: each(
    (item, _, path) =>
      (!item.name || !item.location?.uri) && `${path} must have a name and a location`,
  ),
  folds: each(({ start, end }, { document }, path) =>
    Number.isInteger(start) && Number.isInteger(end)
      ? end >= document.lineCount &&
        `${path} ends past the document's last line, so the editor drops it`
      : `${path} must have the numbers of its start and end lines`,
  ),
  actions: each(
    (item, _, path) => typeof item.title !== "string" && `${path}.title must be a string`,
  ),
  edits,
  workspaceEdit: (value, request, path) =>
    typeof value.get === "function"
      ? edits(value.get(request.document.uri), request, path)
      : `${path} must be a WorkspaceEdit`,
  signatures: (value, _, path) =>
    !Array.isArray(value.signatures) && `${path}.signatures must be an array`,
  hints: each(
    ({ position }, { document }, path) =>
      !(isPosition(position) && position.line < document.lineCount) &&
      `${path}.position must lie within the document`,
  ),
  selectionRanges,
  tokens,
};

/** @param {string | undefined} check @param {unknown} result @param {Request} request */
function faultOf(check, result, request) {
  return check && result ? CHECKS[check](result, request, "result") : undefined;
}

module.exports = { faultOf };
