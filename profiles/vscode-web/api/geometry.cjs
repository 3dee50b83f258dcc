// Position, Range and Selection.
"use strict";

class Position {
  /** @param {number} line @param {number} character */
  constructor(line, character) {
    if (line < 0) throw new Error("Illegal argument: line must be non-negative");
    if (character < 0) throw new Error("Illegal argument: character must be non-negative");
    this.line = line;
    this.character = character;
  }

  /** @param {Position} other */
  compareTo(other) {
    return Math.sign(this.line - other.line || this.character - other.character || 0);
  }

  /** @param {Position} other */
  isBefore(other) {
    return this.compareTo(other) < 0;
  }

  /** @param {Position} other */
  isBeforeOrEqual(other) {
    return this.compareTo(other) <= 0;
  }

  /** @param {Position} other */
  isAfter(other) {
    return this.compareTo(other) > 0;
  }

  /** @param {Position} other */
  isAfterOrEqual(other) {
    return this.compareTo(other) >= 0;
  }

  /** @param {Position} other */
  isEqual(other) {
    return this.compareTo(other) === 0;
  }

  /** @param {number | { lineDelta?: number, characterDelta?: number }} lines @returns {Position} */
  translate(lines = 0, characters = 0) {
    if (typeof lines === "object") return this.translate(lines.lineDelta, lines.characterDelta);
    return new Position(this.line + lines, this.character + characters);
  }

  /** @param {number | Partial<Position>} line @returns {Position} */
  with(line = this.line, character = this.character) {
    return typeof line === "object"
      ? this.with(line.line, line.character)
      : new Position(line, character);
  }
}

/** @param {any[]} values four numbers or two positions */
function endsOf(values) {
  if (values.length >= 4 && values.slice(0, 4).every((each) => typeof each === "number")) {
    return [new Position(values[0], values[1]), new Position(values[2], values[3])];
  }
  return [values[0], values[1]].map((each) => {
    if (typeof each?.line !== "number" || typeof each.character !== "number")
      throw new Error("Invalid arguments");
    return each instanceof Position ? each : new Position(each.line, each.character);
  });
}

class Range {
  /** @param {unknown[]} values */
  constructor(...values) {
    const [first, second] = endsOf(values);
    this.start = first.isBefore(second) ? first : second;
    this.end = first.isBefore(second) ? second : first;
  }

  get isEmpty() {
    return this.start.isEqual(this.end);
  }

  get isSingleLine() {
    return this.start.line === this.end.line;
  }

  /** @param {any} other a position or a range @returns {boolean} */
  contains(other) {
    if (other?.start) return this.contains(other.start) && this.contains(other.end);
    return (
      typeof other?.line === "number" &&
      this.start.isBeforeOrEqual(other) &&
      this.end.isAfterOrEqual(other)
    );
  }

  /** @param {Range} other */
  isEqual(other) {
    return this.start.isEqual(other.start) && this.end.isEqual(other.end);
  }

  /** @param {Range} other */
  intersection(other) {
    const start = this.start.isAfter(other.start) ? this.start : other.start;
    const end = this.end.isBefore(other.end) ? this.end : other.end;
    return start.isAfter(end) ? undefined : new Range(start, end);
  }

  /** @param {Range} other */
  union(other) {
    return new Range(
      this.start.isBefore(other.start) ? this.start : other.start,
      this.end.isAfter(other.end) ? this.end : other.end,
    );
  }

  /** @param {Position | Partial<Range>} start @returns {Range} */
  with(start = this.start, end = this.end) {
    return "line" in start ? new Range(start, end) : this.with(start.start, start.end);
  }
}

class Selection extends Range {
  /** @param {unknown[]} values */
  constructor(...values) {
    const [anchor, active] = endsOf(values);
    super(anchor, active);
    this.anchor = anchor;
    this.active = active;
  }

  get isReversed() {
    return this.anchor.isAfter(this.active);
  }
}

/** @param {any} place a position or a range */
function rangeOf(place) {
  return place.start ? new Range(place.start, place.end) : new Range(place, place);
}

module.exports = { Position, Range, Selection, rangeOf };
