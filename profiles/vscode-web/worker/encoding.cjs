// UTF-8 and Base64, as a worker has them.
"use strict";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const LONE_SURROGATE = /\p{Surrogate}/gu;
const NOT_ASCII =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;
const PIECE = 8192;

class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    const binary = unescape(encodeURIComponent(String(text).replace(LONE_SURROGATE, "\ufffd")));
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  }

  /** @param {string} text @param {Uint8Array} target */
  encodeInto(text, target) {
    const done = { read: 0, written: 0 };
    for (const character of text) {
      const bytes = this.encode(character);
      if (done.written + bytes.length > target.length) break;
      target.set(bytes, done.written);
      done.read += character.length;
      done.written += bytes.length;
    }
    return done;
  }
}

/** @param {ArrayBuffer | ArrayBufferView} data */
function decodeUtf8(data, isFatal = false) {
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  let binary = "";
  for (let start = 0; start < bytes.length; start += PIECE)
    binary += String.fromCharCode(...bytes.subarray(start, start + PIECE));
  const text = binary.replace(NOT_ASCII, (sequence) => {
    try {
      return decodeURIComponent(escape(sequence));
    } catch {
      if (isFatal) throw new TypeError("The encoded data was not valid.");
      return "\ufffd";
    }
  });
  return text.replace(/^\ufeff/, "");
}

/** @param {(name: string) => Error} refusal */
function textDecoderClass(refusal) {
  return class TextDecoder {
    constructor(label = "utf-8", { fatal = false } = {}) {
      this.encoding = label.toLowerCase().replace("utf8", "utf-8");
      this.fatal = fatal;
    }

    /** @param {ArrayBuffer | ArrayBufferView} data */
    decode(data = new Uint8Array(), { stream = false } = {}) {
      if (this.encoding !== "utf-8" || stream)
        throw refusal("TextDecoder for a stream or another encoding than UTF-8");
      return decodeUtf8(data, this.fatal);
    }
  };
}

/** @param {string} name */
function badCharacter(name) {
  return Object.assign(new Error(`${name} got a character that it cannot take`), {
    name: "InvalidCharacterError",
  });
}

/** @param {unknown} value */
function btoa(value) {
  const text = String(value);
  if (/[\u0100-\uffff]/.test(text)) throw badCharacter("btoa");
  return text.replace(/.{1,3}/gs, (group) => {
    const bits = [0, 1, 2].reduce((sum, index) => (sum << 8) | group.charCodeAt(index), 0);
    const digits = [18, 12, 6, 0].map((shift) => DIGITS[(bits >> shift) & 63]);
    return digits
      .slice(0, group.length + 1)
      .join("")
      .padEnd(4, "=");
  });
}

/** @param {unknown} value */
function atob(value) {
  const text = String(value).replace(/\s/g, "").replace(/==?$/, "");
  if (/[^A-Za-z0-9+/]/.test(text) || text.length % 4 === 1) throw badCharacter("atob");
  return text.replace(/.{1,4}/g, (group) => {
    const bits = [...group.padEnd(4, "A")].reduce(
      (sum, digit) => (sum << 6) | DIGITS.indexOf(digit),
      0,
    );
    return String.fromCharCode(bits >> 16, (bits >> 8) & 255, bits & 255).slice(
      0,
      group.length - 1,
    );
  });
}

module.exports = { TextEncoder, atob, btoa, decodeUtf8, textDecoderClass };
