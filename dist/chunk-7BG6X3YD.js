import {
  GuardError
} from "./chunk-ADH4PB5I.js";

// scripts/history/log.ts
import { readFileSync, statSync } from "node:fs";
import zlib from "node:zlib";

// scripts/history/zstd-frame.ts
var MAGIC = 4247762216;
var MAGIC_BYTES = 4;
var BLOCK_HEADER_BYTES = 3;
var CHECKSUM_BYTES = 4;
var SINGLE_SEGMENT_FLAG = 32;
var CHECKSUM_FLAG = 4;
var RUN_LENGTH_BLOCK = 1;
function headerLength(descriptor) {
  const window = descriptor & SINGLE_SEGMENT_FLAG ? 0 : 1;
  const dictionaryId = [0, 1, 2, 4][descriptor & 3] ?? 0;
  const contentSize = [1 - window, 2, 4, 8][descriptor >> 6] ?? 0;
  return MAGIC_BYTES + 1 + window + dictionaryId + contentSize;
}
function firstFrame(bytes) {
  const descriptor = bytes[MAGIC_BYTES];
  if (descriptor === void 0) return bytes;
  if (bytes.readUInt32LE() !== MAGIC) throw new Error("it lacks the zstd signature");
  for (let end = headerLength(descriptor); end + BLOCK_HEADER_BYTES <= bytes.length; ) {
    const block = bytes.readUIntLE(end, BLOCK_HEADER_BYTES);
    const [isLast, type, size] = [block & 1, block >> 1 & 3, block >> 3];
    end += BLOCK_HEADER_BYTES + (type === RUN_LENGTH_BLOCK ? 1 : size);
    if (isLast) return bytes.subarray(0, descriptor & CHECKSUM_FLAG ? end + CHECKSUM_BYTES : end);
  }
  return bytes;
}

// scripts/history/log.ts
var FORMAT_VERSION = 0;
var MAX_MIB = 256;
var MAX_BYTES = MAX_MIB * 2 ** 20;
var NEWLINE = 10;
var damaged = (cause) => new GuardError(cause, "This is not an ID fault; restore the file from a copy if you have one.");
var tooLarge = () => new GuardError(`It holds more than ${MAX_MIB} MiB of text, which is the limit.`, "Start a new conversation instead.");
var isCompressed = (file) => file.endsWith(".zstd");
function requireZstd() {
  if (typeof zlib.zstdDecompressSync === "function") return;
  throw new GuardError(
    `DSH compresses conversations with zstd, which Node ${process.versions.node} cannot read.`,
    "Run this command with Node 22.15 or newer, such as the one that runs DSH."
  );
}
function readLog(file) {
  const stats = statSync(file);
  if (!stats.isFile()) throw damaged("It is not a regular file.");
  if (stats.size > MAX_BYTES) throw tooLarge();
  return { bytes: readFileSync(file), compressed: isCompressed(file) };
}
function splitLines(stored, text) {
  const lines = [];
  let start = 0;
  for (let end = text.indexOf(NEWLINE); end >= 0; end = text.indexOf(NEWLINE, start)) {
    lines.push(text.subarray(start, end + 1));
    start = end + 1;
  }
  return { stored, lines, torn: text.subarray(start) };
}
function decompressFrame(bytes, start, room) {
  const options = { maxOutputLength: Math.max(room, 1), finishFlush: zlib.constants.ZSTD_e_flush };
  try {
    const stored = firstFrame(bytes.subarray(start));
    return { text: zlib.zstdDecompressSync(stored, options), end: start + stored.length };
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge();
    throw damaged(`The zstd frame at byte ${start} is damaged (${error.message}).`);
  }
}
function* framesOf({ bytes, compressed }) {
  if (!compressed) return yield splitLines(bytes, bytes);
  requireZstd();
  for (let start = 0, room = MAX_BYTES; start < bytes.length; ) {
    const { text, end } = decompressFrame(bytes, start, room);
    const frame = splitLines(bytes.subarray(start, end), text);
    if (start === 0 && frame.lines.length > 1) throw damaged("Its first zstd frame holds more than the header.");
    if (frame.torn.length > 0 && end < bytes.length) throw damaged(`The zstd frame at byte ${start} ends mid-line.`);
    yield frame;
    room -= text.length;
    start = end;
  }
}
function encodeFrame({ compressed }, lines, torn) {
  if (!compressed) return Buffer.concat([...lines, torn]);
  return zlib.zstdCompressSync(Buffer.concat(lines), { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } });
}
function parseRow(line) {
  try {
    const row = JSON.parse(line.toString());
    return typeof row.type === "string" ? row : void 0;
  } catch {
    return void 0;
  }
}
function badLine(line, number) {
  if (!line.toString().startsWith("\uFEFF")) return damaged(`Line ${number} is not a DSH record in UTF-8 JSON.`);
  return new GuardError("It starts with a byte order mark, which DSH rejects.", "Save it as UTF-8 without one.");
}
function checkHeader({ type, version }) {
  if (type !== "session") throw damaged("It does not start with the header of a DSH conversation.");
  if (version === FORMAT_VERSION) return;
  throw new GuardError(
    `It has format version ${JSON.stringify(version)}, and this release knows only version ${FORMAT_VERSION}.`,
    "Update toolcall-guard."
  );
}
function* rowsOf(log) {
  let number = 0;
  for (const { lines } of framesOf(log)) {
    for (const line of lines) {
      const row = parseRow(line);
      number++;
      if (!row) {
        const mayBeTail = !log.compressed && number > 1;
        if (mayBeTail && !lines.slice(number).some((later) => parseRow(later)?.type === "turn/end")) return;
        throw badLine(line, number);
      }
      if (number === 1) checkHeader(row);
      yield row;
    }
  }
  if (number === 0) throw damaged("It has no header line.");
}

export {
  isCompressed,
  requireZstd,
  readLog,
  framesOf,
  encodeFrame,
  rowsOf
};
