import {
  decodeText
} from "./chunk-FBIOZH5R.js";
import {
  library
} from "./chunk-KLSHKWBR.js";
import {
  GuardError,
  describeError
} from "./chunk-ADH4PB5I.js";

// scripts/diagnosis/budget/request-file.ts
import { createReadStream, statSync } from "node:fs";
import * as v from "valibot";
var MAX_REQUEST_BYTES = 64 * 2 ** 20;
var MAX_TOOLS = 2e3;
var WHAT_IT_TAKES = "Give the JSON body of one request to /v1/chat/completions.";
var text = v.nullish(v.string());
var call = v.object({ function: v.nullish(v.object({ name: v.string(), arguments: text })) });
var content = v.lazy((input) => Array.isArray(input) ? v.array(v.object({ text })) : text);
var REQUEST = v.object({
  model: text,
  messages: v.pipe(
    v.array(v.object({ role: v.string(), content: v.optional(content), tool_calls: v.nullish(v.array(call)) })),
    v.nonEmpty()
  ),
  tools: v.nullish(v.array(v.object({ function: v.nullish(v.object({ name: v.string(), description: text })) })))
});
async function readBytes(file, name) {
  const tooLarge = new GuardError(`${name} is larger than 64 MB.`, WHAT_IT_TAKES);
  const chunks = [];
  let size = 0;
  try {
    if (file !== "-" && statSync(file).size > MAX_REQUEST_BYTES) throw tooLarge;
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES) throw tooLarge;
      chunks.push(chunk);
    }
  } catch (error) {
    if (error === tooLarge) throw error;
    throw new GuardError(`Cannot read ${name}: ${describeError(error)}.`, "Name a file, or - for standard input.");
  }
  return Buffer.concat(chunks);
}
function syntaxError(json, name) {
  const { visit, printParseErrorCode } = library("jsonc-parser");
  let fault;
  const onError = (code, _offset, _length, line, column) => {
    fault ??= ` at line ${line + 1}, column ${column + 1} (${printParseErrorCode(code)})`;
  };
  visit(json, { onError }, { disallowComments: true });
  return new GuardError(`${name} is not valid JSON${fault ?? ""}.`, WHAT_IT_TAKES);
}
async function readRequest(file) {
  const name = file === "-" ? "Standard input" : file;
  const json = decodeText(await readBytes(file, name), name);
  if (!json.trim()) throw new GuardError(`${name} is empty.`, WHAT_IT_TAKES);
  let request;
  try {
    request = JSON.parse(json);
  } catch {
    throw syntaxError(json, name);
  }
  const [issue] = v.safeParse(REQUEST, request, { abortEarly: true }).issues ?? [];
  if (!issue) {
    if ((request.tools?.length ?? 0) <= MAX_TOOLS) return request;
    throw new GuardError(`${name} has more than ${MAX_TOOLS} tools.`, "Turn off some MCP servers and save it again.");
  }
  const fault = issue.input === void 0 ? "is missing" : issue.type === "non_empty" ? "is empty" : "has the wrong type";
  throw new GuardError(`${name} is not a chat request: ${v.getDotPath(issue) ?? "its value"} ${fault}.`, WHAT_IT_TAKES);
}
export {
  MAX_REQUEST_BYTES,
  readRequest
};
