import {
  currentDshHome,
  homeNamedBy,
  logsIn,
  storesOf
} from "./chunk-237ZET6L.js";
import "./chunk-KLSHKWBR.js";
import {
  blocksIn,
  survey
} from "./chunk-H6XFY4OH.js";
import {
  isCompressed,
  readLog,
  requireZstd,
  rowsOf
} from "./chunk-7BG6X3YD.js";
import {
  GuardError,
  describeError,
  printable
} from "./chunk-ADH4PB5I.js";

// scripts/history/conversation.ts
import { realpathSync } from "node:fs";

// scripts/history/backup.ts
import { createHash } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync
} from "node:fs";
import { basename, dirname, join } from "node:path";
var hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex").slice(0, 16);
function companionsOf(file, ending) {
  const stem = `${basename(file)}.toolcall-guard-`;
  return readdirSync(dirname(file)).flatMap((name) => {
    const match = name.startsWith(stem) && ending.exec(name.slice(stem.length));
    return match ? [[join(dirname(file), name), ...match.slice(1)]] : [];
  });
}
function backupsOf(file) {
  const found = companionsOf(file, /^([0-9a-f]{16})-([0-9a-f]{16})\.bak$/);
  return found.map(([path, before = "", after = ""]) => ({ path, before, after }));
}
function writeLike(original, path, bytes) {
  const descriptor = openSync(path, "wx", 384);
  try {
    writeFileSync(descriptor, bytes);
    if (fstatSync(descriptor).uid !== original.uid) fchownSync(descriptor, original.uid, original.gid);
    fchmodSync(descriptor, original.mode);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  if (!readFileSync(path).equals(bytes)) throw new GuardError(`${path} read back wrong.`, "Check the disk.");
}
function syncFolder(folder) {
  if (process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
function publish(target, bytes, beside, lastCheck) {
  const temporary = `${beside}.toolcall-guard-${crypto.randomUUID()}.tmp`;
  try {
    writeLike(statSync(beside), temporary, bytes);
    lastCheck?.();
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
  syncFolder(dirname(target));
}
function replace(file, current, next, guard) {
  publish(file, next, file, () => {
    guard(file);
    if (readFileSync(file).equals(current) && statSync(file).size === current.length) return;
    throw new GuardError("It changed while this command ran.", "Stop whatever writes to it and run the command again.");
  });
  for (const [leftByAKill] of companionsOf(file, /^[0-9a-f-]{36}\.tmp$/)) rmSync(leftByAKill, { force: true });
}
function replaceWithBackup(file, original, repaired, guard) {
  guard(file);
  const backup = `${file}.toolcall-guard-${hashOf(original)}-${hashOf(repaired)}.bak`;
  publish(backup, original, file);
  try {
    replace(file, original, repaired, guard);
  } catch (error) {
    if (error instanceof GuardError) rmSync(backup);
    throw error;
  }
  return backup;
}
var hasBackup = (file) => backupsOf(file).length > 0;
function restoreBackup(file, current, guard) {
  const backups = backupsOf(file);
  const hash = hashOf(current);
  const backup = backups.find(({ after }) => after === hash);
  if (!backup) {
    if (backups.some(({ before }) => before === hash)) return false;
    throw new GuardError(
      "It has grown or changed since the repair, and undoing would lose that.",
      `The original is kept as ${backups.map(({ path }) => basename(path)).join(" and ")}.`
    );
  }
  const original = readFileSync(backup.path);
  if (hashOf(original) !== backup.before) {
    throw new GuardError(`Its backup ${basename(backup.path)} is damaged.`, "Keep the repaired conversation.");
  }
  guard(file);
  replace(file, current, original, guard);
  for (const { path, before } of backups) if (before === backup.before) rmSync(path);
  return true;
}

// scripts/history/calls.ts
var SUB_CALL = /(?::code:\d+)+$/;
function parseSignature(signature) {
  try {
    return JSON.parse(String(signature));
  } catch {
    return void 0;
  }
}
var Tracer = class {
  calls = [];
  faultyIds;
  /** By the sequence number of each call's `tool/call` and `tool/result` events, which later events cite. */
  bySeq = /* @__PURE__ */ new Map();
  /** The calls of the latest response, by block index. */
  streamed = /* @__PURE__ */ new Map();
  streamEnded = false;
  step = [];
  line = -1;
  constructor(faultyIds) {
    this.faultyIds = faultyIds;
  }
  read(row) {
    this.line++;
    const { type, data } = row;
    if (type === "step/start") this.startStep();
    else if (type === "assistant/chunk") this.readChunk(data.chunk);
    else if (type === "tool-call-chunks") this.stream(data.index, data.id, ["data", "id"]);
    else if (type === "assistant/message") this.readMessage(row);
    else if (type === "tool/call") this.readCall(row);
    else if (type === "tool/result") this.readResult(row);
    else if (type === "tool/code-dispatch-start" || type === "tool/code-dispatch") this.readDispatch(row);
    else if (type === "approval/asked" && typeof data.callId === "string") this.readApproval(row);
    else if (type === "compaction/summary") this.readSummary(row);
  }
  startStep() {
    this.step = [];
    this.streamed = /* @__PURE__ */ new Map();
  }
  open(id) {
    const call = { id, stage: "streamed", references: [] };
    this.calls.push(call);
    return call;
  }
  refer(call, path, spell = (id) => id) {
    call.references.push({ line: this.line, path, spell });
  }
  unpairable(reason) {
    return new GuardError(`Line ${this.line + 1} ${reason}.`, "A guess could attach it to the wrong call.");
  }
  only(candidates, what, id) {
    const [call, other] = candidates;
    if (call && !other) return call;
    const owners = call ? `any of ${candidates.length} calls` : "no call";
    throw this.unpairable(`holds ${what} that fits ${owners} with the ID ${JSON.stringify(id)}`);
  }
  inStep(id, stage) {
    return this.step.filter((call) => call.id === id && call.stage === stage);
  }
  stream(index, id, path) {
    if (this.streamEnded) this.streamed = /* @__PURE__ */ new Map();
    this.streamEnded = false;
    const call = this.streamed.get(index) ?? this.open(id);
    this.streamed.set(index, call);
    call.id = id;
    this.refer(call, path);
  }
  readChunk(chunk) {
    if (chunk.type === "tool-call-delta") this.stream(chunk.index, chunk.id, ["data", "chunk", "id"]);
    else if (chunk.block?.type === "tool-call")
      this.stream(chunk.index, chunk.block.id, ["data", "chunk", "block", "id"]);
    else if (chunk.type === "finish") {
      for (const [index, call] of this.streamed) this.sign(call, index, chunk.replayState, ["data", "chunk"]);
      this.streamEnded = true;
    }
  }
  sign(call, index, replayState, holder) {
    const detail = parseSignature(replayState?.blocks?.[index]?.thoughtSignature);
    if (detail?.id !== call.id) return;
    const path = [...holder, "replayState", "blocks", index, "thoughtSignature"];
    this.refer(call, path, (id) => JSON.stringify({ ...detail, id }));
  }
  readMessage({ data, surfaceOp }) {
    const unclaimed = [...this.streamed.values()];
    for (const [index, block] of data.message.content.entries()) {
      if (block.type !== "tool-call" || !this.faultyIds.has(block.id)) continue;
      if (typeof surfaceOp === "object") throw this.unpairable("rewrites an earlier reply together with its calls");
      const position = unclaimed.findIndex(({ id }) => id === block.id);
      const call = position >= 0 && unclaimed.splice(position, 1)[0] || this.open(block.id);
      this.step.push(Object.assign(call, { stage: "requested", name: block.name, arguments: block.arguments }));
      this.refer(call, ["data", "message", "content", index, "id"]);
      this.sign(call, index, data.message.source?.replayState, ["data", "message", "source"]);
    }
    this.streamed = /* @__PURE__ */ new Map();
  }
  readCall({ data, seq }) {
    if (!this.faultyIds.has(data.callId)) return;
    const waiting = this.inStep(data.callId, "requested");
    const same = waiting.find((call2) => call2.name === data.name && call2.arguments === data.arguments);
    const call = same ?? this.only(waiting, "the start of a tool", data.callId);
    call.stage = "started";
    this.bySeq.set(seq, call);
    this.refer(call, ["data", "callId"]);
  }
  ownersOfResult({ data, sourceEventSeqs = [] }, id) {
    if (sourceEventSeqs.length > 0) {
      const cited = new Set(sourceEventSeqs.map((seq) => this.bySeq.get(seq)));
      return [...cited].filter((call) => call?.id === id);
    }
    if (data.error?.code === "TOOL_NOT_STARTED") return this.inStep(id, "requested").slice(0, 1);
    return this.inStep(id, "started");
  }
  readResult(row) {
    const { message } = row.data;
    const id = message.source.callId;
    if (!this.faultyIds.has(id)) return;
    const call = this.only(this.ownersOfResult(row, id), "a result", id);
    call.stage = "answered";
    this.bySeq.set(row.seq, call);
    this.refer(call, ["data", "message", "source", "callId"]);
    this.refer(call, ["data", "message", "content", 0, "toolCallId"]);
    const [, named, seq] = /^interrupted-tool-result-(.*)-(\d+)$/s.exec(message.id) ?? [];
    if (named === id) this.refer(call, ["data", "message", "id"], (newId) => `interrupted-tool-result-${newId}-${seq}`);
  }
  /** Sub-calls and approvals cite nothing, but they happen while their call runs, and they tell its tool. */
  running(id, tool, what) {
    const started = this.inStep(id, "started");
    const named = started.filter(({ name }) => name === tool);
    return this.only(named.length > 0 ? named : started, what, id);
  }
  referByPrefix(call, data, field) {
    if (!data[field].startsWith(call.id)) return;
    const tail = data[field].slice(call.id.length);
    this.refer(call, ["data", field], (id) => id + tail);
  }
  readDispatch({ data }) {
    if (!this.faultyIds.has(data.rootCallId)) return;
    const call = this.running(data.rootCallId, "run_code", "a sub-call");
    for (const field of ["rootCallId", "parentCallId", "subCallId"]) this.referByPrefix(call, data, field);
  }
  readApproval({ data }) {
    const id = data.callId.replace(SUB_CALL, "");
    if (!this.faultyIds.has(id)) return;
    const tool = id === data.callId ? data.toolName : "run_code";
    this.referByPrefix(this.running(id, tool, "an approval request"), data, "callId");
  }
  /** A model that is asked for a summary may call a tool instead. That call never runs, so nothing else names it. */
  readSummary({ data }) {
    for (const [index, block] of blocksIn(data.rawOutput).entries()) {
      if (block.type === "tool-call") this.refer(this.open(block.id), ["data", "rawOutput", index, "id"]);
    }
  }
};
function traceCalls(rows, faultyIds) {
  const tracer = new Tracer(faultyIds);
  for (const row of rows) {
    try {
      tracer.read(row);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw new GuardError(`Its ${row.type} event ${row.seq} has an unknown shape.`, "Update toolcall-guard.");
    }
  }
  return tracer.calls.filter(({ id }) => faultyIds.has(id));
}

// scripts/history/conversation.ts
function describe({ id, title, time, faultyIds }) {
  const faults = [...faultyIds].map(([id2, calls]) => ({ id: id2, calls }));
  return { id, title, date: new Date(time ?? Number.NaN).toJSON() ?? void 0, faults };
}
async function repairConversation(file, guard) {
  let known;
  try {
    const log = readLog(file);
    const found = survey(rowsOf(log));
    if (found.faultyIds.size === 0) return void 0;
    known = describe(found);
    const calls = traceCalls(rowsOf(log), found.faultyIds);
    if (!guard) return { file, status: "broken", ...known };
    const { renameCalls } = await import("./rename-HLZQ2QBM.js");
    const backup = replaceWithBackup(realpathSync(file), log.bytes, renameCalls(log, calls).bytes, guard);
    return { file, status: "repaired", ...known, backup };
  } catch (error) {
    return { file, status: known ? "refused" : "unreadable", ...known, reason: describeError(error) };
  }
}
function undoRepair(file, guard) {
  let known;
  try {
    const target = realpathSync(file);
    if (!hasBackup(target)) return void 0;
    const log = readLog(target);
    known = describe(survey(rowsOf(log)));
    return restoreBackup(target, log.bytes, guard) ? { file, status: "restored", ...known } : void 0;
  } catch (error) {
    return { file, status: "refused", ...known, reason: describeError(error) };
  }
}

// scripts/history/in-use.ts
import { statSync as statSync3 } from "node:fs";
import { dirname as dirname2 } from "node:path";

// scripts/history/processes.ts
import { execFileSync } from "node:child_process";
import { readdirSync as readdirSync2, readFileSync as readFileSync2, readlinkSync, statSync as statSync2 } from "node:fs";
import { isAbsolute, resolve } from "node:path";
var RUNTIME = /(?:^|[\\/"])(?:node(?:js)?[\d.-]*|bun|deno)(?:\.exe)?"?\s/i;
var ENTRY = /[\s\\/"](?:dsh|bin\.[jt]s)"?(?=\s)/;
var BOOT = /\s"?(?:--profile|web)(?:["=\s]|$)/;
function isDshCommand(command) {
  let rest = command;
  for (const part of [RUNTIME, ENTRY, BOOT]) {
    const match = part.exec(rest);
    if (!match) return false;
    rest = rest.slice(match.index + match[0].length - 1);
  }
  return true;
}
var runProgram = (program, args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe", timeout: 6e4, maxBuffer: 2 ** 28 });
function homeIn(env) {
  const needsUserHome = !env.DSH_HOME?.trim() || env.DSH_HOME.startsWith("~");
  return needsUserHome && !env.HOME ? void 0 : homeNamedBy(env, env.HOME ?? "");
}
function variablesOf(assignments) {
  return Object.fromEntries(assignments.map((assignment) => assignment.split(/=(.*)/s, 2)));
}
function fromProc(pid) {
  const folder = `/proc/${pid}`;
  const read = (name) => readFileSync2(`${folder}/${name}`, "utf8").split("\0");
  let found;
  try {
    const words = read("cmdline");
    if (!RUNTIME.test(`${words[0]} `) || !isDshCommand(words.join(" "))) return [];
    found = { pid, uid: statSync2(folder).uid };
    const home = homeIn(variablesOf(read("environ")));
    if (home) found.home = `${folder}/root${resolve(readlinkSync(`${folder}/cwd`), home)}`;
    else if (read("cmdline").length === 1) return [];
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(String(error.code))) return [];
  }
  return found ? [found] : [];
}
function listFromProc() {
  return readdirSync2("/proc").flatMap((name) => /^\d+$/.test(name) ? fromProc(Number(name)) : []);
}
function listFromPs(run = runProgram) {
  const table = (flags) => [...run("ps", [flags, "-o", "pid=", "-o", "uid=", "-o", "command="]).matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)].map(
    ([, pid = "", uid = "", command = ""]) => [pid, uid, command]
  );
  const running = table("axww").filter(([, , command]) => isDshCommand(command));
  if (running.length === 0) return [];
  const withEnvironment = new Map(table("axeww").map(([pid, , line]) => [pid, line]));
  return running.flatMap(([pid, uid, command]) => {
    const line = withEnvironment.get(pid);
    if (line === void 0) return [];
    const home = homeIn(variablesOf(line.slice(command.length).split(/ (?=[^\s=]+=)/)));
    return [{ pid: Number(pid), uid: Number(uid), home: home && isAbsolute(home) ? home : void 0 }];
  });
}
function listFromPowerShell(run = runProgram) {
  const script = "$ErrorActionPreference = 'Stop'; Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }";
  const output = run("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", script]);
  return [...output.matchAll(/^(\d+) (.*)$/gm)].filter(([, , command = ""]) => isDshCommand(command)).map(([, pid]) => ({ pid: Number(pid) }));
}
function listDshProcesses() {
  if (process.platform === "linux") return listFromProc();
  return process.platform === "win32" ? listFromPowerShell() : listFromPs();
}

// scripts/history/in-use.ts
function isInside(file, folder) {
  const wanted = statSync3(folder, { bigint: true, throwIfNoEntry: false });
  const isWanted = ({ dev, ino }) => dev === wanted?.dev && ino === wanted.ino;
  for (let path = file; path !== dirname2(path); path = dirname2(path)) {
    if (isWanted(statSync3(dirname2(path), { bigint: true }))) return true;
  }
  return false;
}
function usageOf(file, { uid, home }) {
  try {
    if (home) return storesOf(home).folders.some((folder) => isInside(file, folder)) ? "uses" : void 0;
  } catch {
  }
  const owner = statSync3(file);
  const locksOthersOut = (owner.mode & 18) === 0;
  return locksOthersOut && uid !== void 0 && uid !== 0 && uid !== owner.uid ? void 0 : "may use";
}
function recent(list) {
  let processes = [];
  let expiry = 0;
  return () => {
    const start = performance.now();
    if (start < expiry) return processes;
    try {
      processes = list();
    } catch (error) {
      throw new GuardError(
        `It is not known whether DSH is running, because listing processes failed: ${describeError(error)}.`,
        "Run the command from a terminal that may list processes."
      );
    }
    expiry = 2 * performance.now() - start;
    return processes;
  };
}
function refuseWhileInUse(list = listDshProcesses) {
  const running = recent(list);
  return (file) => {
    for (const dsh of running()) {
      const usage = usageOf(file, dsh);
      if (!usage) continue;
      const doubt = usage === "uses" ? "" : " (this system does not tell which home it uses)";
      throw new GuardError(
        `DSH is running as process ${dsh.pid} and ${usage} this home${doubt}.`,
        "Stop DSH and run the command again."
      );
    }
  };
}

// scripts/history/report.ts
var FAULTS_SHOWN = 3;
var QUIET_MS = 1e3;
var counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
function describeFaults(faults) {
  const shown = faults.slice(0, FAULTS_SHOWN).map(({ id, calls }) => id ? `${calls} calls with the ID ${id}` : `${counted(calls, "call")} with an empty ID`);
  if (faults.length > FAULTS_SHOWN) shown.push(counted(faults.length - FAULTS_SHOWN, "more repeated ID"));
  return shown.join(", ");
}
var localTime = (date) => new Date(date).toLocaleString("sv-SE", { dateStyle: "short", timeStyle: "short" });
function describeOutcome({ file, status, id, title, date, faults = [], reason }) {
  const heading = [status, date && localTime(date), title ?? id].filter(Boolean).join("  ");
  const details = [describeFaults(faults), reason, file].flatMap((line) => line ? [`  ${line}`] : []);
  return [heading, ...details].map(printable).join("\n");
}
function summarize(mode, scanned, outcomes) {
  const statuses = ["broken", "repaired", "restored", "refused", "unreadable"];
  const count = (wanted) => outcomes.filter(({ status }) => status === wanted).length;
  const tally = statuses.filter(count).map((status) => `${count(status)} ${status}`);
  const nothing = mode === "undo" ? "no repair to undo" : "none is broken";
  const lines = [`Checked ${counted(scanned, "conversation")}: ${tally.join(", ") || nothing}.`];
  if (count("broken")) lines.push("Nothing was written. To repair, stop DSH and run this again with --write.");
  if (count("repaired")) {
    lines.push(
      "Each original is kept beside its file; --undo puts it back.",
      'Without the plugin or the patch, the same server will break them again: see "toolcall-guard setup".'
    );
  }
  return lines.join("\n");
}
function progressOn(stream, total) {
  const erase = "\r\x1B[K";
  let due = performance.now() + QUIET_MS;
  let drawn = false;
  return {
    show(done) {
      if (performance.now() < due) return;
      const text = `Checked ${done} of ${total} conversations`;
      drawn = stream.isTTY;
      stream.write(drawn ? erase + text : `${text}
`);
      due = performance.now() + (drawn ? 100 : 5e3);
    },
    clear() {
      if (drawn) stream.write(erase);
    }
  };
}

// scripts/history/targets.ts
import { closeSync as closeSync2, existsSync, openSync as openSync2, readSync, statSync as statSync4 } from "node:fs";
import { join as join2, resolve as resolve2 } from "node:path";
var SQLITE_MAGIC = "SQLite format 3\0";
var sqliteRefusal = (cause) => new GuardError(`${cause}, which repair does not support.`, "Only DSH's default JSONL files can be repaired.");
function isSqlite(file) {
  const start = Buffer.alloc(SQLITE_MAGIC.length);
  const descriptor = openSync2(file, "r");
  try {
    readSync(descriptor, start);
  } finally {
    closeSync2(descriptor);
  }
  return start.toString() === SQLITE_MAGIC;
}
var isHome = (folder) => ["sessions", "profiles", "cordis.patch.yml"].some((name) => existsSync(join2(folder, name)));
function* filesAt(path, skip) {
  const stats = statSync4(path, { throwIfNoEntry: false });
  if (!stats) throw new GuardError("It does not exist.", "Name a DSH home, or a folder or conversation file in one.");
  if (stats.isFile() && isSqlite(path)) throw sqliteRefusal("It is a SQLite database");
  if (!stats.isDirectory()) {
    if (/\.jsonl(\.zstd)?$/.test(path)) return yield path;
    throw new GuardError("It is not a DSH conversation file.", "Name a session.jsonl.zstd or session.jsonl file.");
  }
  if (!isHome(path)) return yield* logsIn(path, skip);
  const { folders, sqliteIn } = storesOf(path);
  if (sqliteIn) skip(sqliteIn, sqliteRefusal("It selects DSH's SQLite back end"));
  for (const folder of folders) yield* logsIn(folder, skip);
}
function findTargets(paths) {
  const files = /* @__PURE__ */ new Set();
  const unreadable = [];
  const skip = (file, error) => {
    unreadable.push({ file, status: "unreadable", reason: describeError(error) });
  };
  for (const path of paths.map((path2) => resolve2(path2))) {
    try {
      for (const file of filesAt(path, skip)) files.add(file);
    } catch (error) {
      skip(path, error);
    }
  }
  return { files: [...files], unreadable };
}

// scripts/commands/repair.ts
async function repair(paths, { write, undo, json }) {
  const mode = undo ? "undo" : write ? "write" : "list";
  const { files, unreadable } = findTargets(paths.length > 0 ? paths : [currentDshHome()]);
  if (files.some(isCompressed)) requireZstd();
  const guard = refuseWhileInUse();
  const progress = progressOn(process.stderr, files.length);
  const outcomes = [...unreadable];
  for (const [done, file] of files.entries()) {
    progress.show(done);
    const outcome = undo ? undoRepair(file, guard) : await repairConversation(file, write ? guard : void 0);
    if (outcome) outcomes.push(outcome);
  }
  progress.clear();
  outcomes.sort((a, b) => (a.date ?? "").localeCompare(b.date ?? ""));
  if (json) console.log(JSON.stringify({ mode, checked: files.length, conversations: outcomes }, null, 2));
  else console.log([...outcomes.map(describeOutcome), summarize(mode, files.length, outcomes)].join("\n\n"));
  if (outcomes.some(({ reason }) => reason)) process.exitCode = 1;
}
export {
  repair
};
