import {
  packageRoot
} from "./chunk-HENTMZ5P.js";
import {
  PI_AI,
  versionOf
} from "./chunk-TCPU32M4.js";
import {
  library
} from "./chunk-KLSHKWBR.js";
import {
  GuardError,
  describeError
} from "./chunk-ADH4PB5I.js";

// plugin/patch/earlier-tool.ts
import { existsSync } from "node:fs";

// plugin/patch/anchors.ts
var REINSTALL = 'Reinstall DSH to get a clean copy, then run "toolcall-guard patch".';
function parseModule(text) {
  try {
    return library("acorn").parse(text, { ecmaVersion: "latest", sourceType: "module", preserveParens: true });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new GuardError(`The adapter is not valid JavaScript: ${describeError(error)}.`, REINSTALL);
  }
}
function propertyPath(node) {
  if (node.type !== "MemberExpression" || node.computed || node.property.type !== "Identifier") return [];
  return [...propertyPath(node.object), node.property.name];
}
function streamVariable(pattern) {
  if (pattern?.type === "Identifier") return pattern.name;
  if (pattern?.type !== "ObjectPattern") return void 0;
  const data = pattern.properties.find((entry) => entry.type === "Property" && isNamed(entry.key, "data"));
  return data?.type === "Property" ? streamVariable(data.value) : void 0;
}
var isNamed = (node, name) => node.type === "Identifier" && node.name === name;
function exactlyOne(matches, anchor) {
  if (matches.length === 1) return matches[0];
  throw new GuardError(
    `The anchor ${anchor} occurs ${matches.length} times in the adapter, and must occur once.`,
    "If this pi-ai is new, update toolcall-guard; if the file was edited, reinstall DSH."
  );
}
function findAnchors(program) {
  const requests = [];
  const loops = [];
  library("acorn-walk").ancestor(program, {
    CallExpression({ callee, arguments: [request2] }, _state, ancestors) {
      if (propertyPath(callee).slice(-3).join(".") !== "chat.completions.create") return;
      if (!request2 || request2.type === "SpreadElement") return;
      const declarator = ancestors.findLast((node) => node.type === "VariableDeclarator");
      requests.push({ request: request2, variable: streamVariable(declarator?.id) });
    },
    ForOfStatement(loop) {
      if (loop.await) loops.push(loop);
    }
  });
  const { request, variable } = exactlyOne(requests, '"request" (the call chat.completions.create)');
  const overStream = loops.filter((loop) => isNamed(loop.right, variable));
  return { request, stream: exactlyOne(overStream, '"stream" (the for await over the response)').right };
}

// plugin/patch/files.ts
import { isUtf8 } from "node:buffer";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
var LARGEST_ADAPTER = 2 * 1024 * 1024;
var RENAME_ATTEMPTS = 10;
var CHECK_PATH = `Give the path of pi-ai's openai-completions.js; "toolcall-guard status" lists those it finds.`;
var GET_ACCESS = "Run the command as the owner of the install: with sudo, or in an administrator's terminal.";
var backupOf = (file) => `${file}.toolcall-guard.bak`;
var codeOf = (error) => error.code ?? "";
function readText(file) {
  let bytes;
  try {
    const stats = fs.statSync(file);
    if (stats.isFile() && stats.size <= LARGEST_ADAPTER) bytes = fs.readFileSync(file);
  } catch (error) {
    throw new GuardError(
      `Cannot read the adapter: ${describeError(error)}.`,
      codeOf(error) === "EACCES" ? GET_ACCESS : CHECK_PATH
    );
  }
  if (!bytes) throw new GuardError("The adapter is not a file of at most 2 MiB.", CHECK_PATH);
  if (!isUtf8(bytes)) throw new GuardError("The adapter is not UTF-8 text.", "Save it as UTF-8, or reinstall DSH.");
  return bytes.toString();
}
function isWritable(file) {
  try {
    const real = fs.realpathSync(file);
    for (const path of [real, dirname(real)]) fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
function requireWritable(file) {
  if (!isWritable(file)) throw new GuardError("The adapter is read-only.", GET_ACCESS);
}
function rename(from, to, attempt = 1) {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    const isHeld = process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error));
    if (!isHeld || attempt === RENAME_ATTEMPTS) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20 * attempt);
    rename(from, to, attempt + 1);
  }
}
function writeLike(model, file, text) {
  const descriptor = fs.openSync(file, "wx");
  try {
    fs.writeFileSync(descriptor, text);
    if (process.getuid?.() === 0 && model.uid !== 0) fs.fchownSync(descriptor, model.uid, model.gid);
    fs.fchmodSync(descriptor, model.mode);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
function writeBeside(adapter, target, text, beforeRename) {
  const temporary = `${adapter}.toolcall-guard.${process.pid}-${randomBytes(4).toString("hex")}.tmp`;
  try {
    writeLike(fs.statSync(adapter), temporary, text);
    beforeRename?.();
    rename(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    if (error instanceof GuardError) throw error;
    const remedy = ["EACCES", "EPERM", "EROFS"].includes(codeOf(error)) ? GET_ACCESS : "Check that the disk has free space, and try again.";
    throw new GuardError(
      `Cannot write beside the adapter (${codeOf(error) || describeError(error)}), so it is unchanged.`,
      remedy
    );
  }
}
function replaceAdapter(adapter, before, after) {
  writeBeside(adapter, adapter, after, () => {
    if (![before, after].includes(readText(adapter))) {
      throw new GuardError("Another program changed the adapter just now.", "Let it finish, and try again.");
    }
  });
}
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
function removeLeftovers(adapter) {
  for (const name of fs.readdirSync(dirname(adapter))) {
    const [, owner, pid] = /^(.*)\.toolcall-guard\.(\d+)-[0-9a-f]{8}\.tmp$/.exec(name) ?? [];
    if (owner === basename(adapter) && !isRunning(Number(pid))) fs.rmSync(join(dirname(adapter), name), { force: true });
  }
}

// plugin/patch/earlier-tool.ts
var EARLIER_TOOL = "dsh-ollama-call-id-auto";
var REMOVE_EARLIER_TOOL = `Remove that plugin, or it will edit the file again: dsh plugin --profile web remove ${EARLIER_TOOL}`;
var ITS_VARIABLE = "toolCallIdPrefix";
var ITS_LINES = new RegExp(`${ITS_VARIABLE}|normalizeToolCallId`);
var MOST_CHANGED_LINES = 30;
function hasEarlierEdits(program) {
  let found = false;
  library("acorn-walk").simple(program, {
    VariableDeclarator({ id }) {
      found ||= isNamed(id, ITS_VARIABLE);
    }
  });
  return found;
}
var comparableLines = (text) => text.split("\n").map((line) => line.replace(/[^!-~]|\?/g, "")).filter(Boolean);
function isSourceOf(backup, edited) {
  const changes = library("diff").diffArrays(comparableLines(backup), comparableLines(edited), {
    maxEditLength: MOST_CHANGED_LINES
  });
  const isItsEdit = (change) => Boolean(change?.added && change.value.every((line) => line.startsWith("//") || ITS_LINES.test(line)));
  return Boolean(
    changes?.every((change, i) => change.added ? isItsEdit(change) : !change.removed || isItsEdit(changes[i + 1]))
  );
}
function textBeforeEarlierTool(file, edited) {
  const backupFile = `${file}.dsh-call-id.bak`;
  const backup = existsSync(backupFile) ? readText(backupFile) : void 0;
  if (backup !== void 0 && !backup.includes(ITS_VARIABLE) && isSourceOf(backup, edited)) return backup;
  throw new GuardError(
    `${EARLIER_TOOL} has edited the adapter, and its backup ${backup === void 0 ? "is missing" : "is of another file"}.`,
    `Remove that plugin with "dsh plugin --profile web remove ${EARLIER_TOOL}". ${REINSTALL}`
  );
}

// plugin/patch/stamp.ts
import { createHash } from "node:crypto";
var PATCH_VERSION = 1;
var RUNTIME_NAME = "__toolcallGuard";
var MARK = "// toolcall-guard patch ";
var sha256 = (content) => createHash("sha256").update(content).digest("hex");
function addStamp(body, fields) {
  const { version, runtime, original, added } = fields;
  return `${body}${MARK}${JSON.stringify({ version, runtime, original, patched: sha256(body), added })}
`;
}
function readStamp(text) {
  const start = text.lastIndexOf(MARK);
  if (start < 0) return void 0;
  try {
    const stamp = JSON.parse(text.slice(start + MARK.length));
    const body = text.slice(0, start);
    const original = stamp.added.reduceRight((rest, [at, length]) => rest.slice(0, at) + rest.slice(at + length), body);
    return sha256(body) === stamp.patched && sha256(original) === stamp.original ? { stamp, original } : void 0;
  } catch {
    return void 0;
  }
}

// plugin/patch/releases.ts
import { resolve } from "node:path";

// pristine/manifest.json
var manifest_default = [
  {
    version: "0.74.0",
    path: "dist/providers/openai-completions.js",
    sha256: "8c03f377889ce735959b1b0229b511337cda9f7386a74fb7e51673eb2612b07e"
  },
  {
    version: "0.74.1",
    path: "dist/providers/openai-completions.js",
    sha256: "78b0168fa4b616f4f7037a55e3887d8c70ccebceb967b536c8dc6087cb40cf61"
  },
  {
    version: "0.74.2",
    path: "dist/providers/openai-completions.js",
    sha256: "78b0168fa4b616f4f7037a55e3887d8c70ccebceb967b536c8dc6087cb40cf61"
  },
  {
    version: "0.75.1",
    path: "dist/providers/openai-completions.js",
    sha256: "4a1dfe2b34e1facff18f96eca5fb4c1382ce3680f7a893eaad4b68b20934d984"
  },
  {
    version: "0.75.3",
    path: "dist/providers/openai-completions.js",
    sha256: "4a1dfe2b34e1facff18f96eca5fb4c1382ce3680f7a893eaad4b68b20934d984"
  },
  {
    version: "0.75.4",
    path: "dist/providers/openai-completions.js",
    sha256: "4d976299ba9e50e97d28e7475501acb6e8f22164766c8a352e2fd11959e9c9d9"
  },
  {
    version: "0.75.5",
    path: "dist/providers/openai-completions.js",
    sha256: "4d976299ba9e50e97d28e7475501acb6e8f22164766c8a352e2fd11959e9c9d9"
  },
  {
    version: "0.76.0",
    path: "dist/providers/openai-completions.js",
    sha256: "8c6fc9d4497f0ddb3451fbe7a4ce460cf74ee600cf0675e0a6c9c9a2068e93fe"
  },
  {
    version: "0.77.0",
    path: "dist/providers/openai-completions.js",
    sha256: "e671c05ee673d640c7f98904e84f237ef42fb9dc5975128eb121c16140944ef5"
  },
  {
    version: "0.78.0",
    path: "dist/providers/openai-completions.js",
    sha256: "9473c1e35bc0fe51acca8d62388b8b2ab70c48af540049087fb1a18d3206b66a"
  },
  {
    version: "0.78.1",
    path: "dist/providers/openai-completions.js",
    sha256: "23be2658b28c79060d330783b8eba130699437fbf8a2031582d545e760ab662e"
  },
  {
    version: "0.79.0",
    path: "dist/providers/openai-completions.js",
    sha256: "a8b056ca188cb66a836dc73e4bccd6f90f8c4bfa7a9108403110c9f7e62da644"
  },
  {
    version: "0.79.1",
    path: "dist/providers/openai-completions.js",
    sha256: "b4e52fdbdf3715c49db06fa61e94d53da507c6b09ee0f1c9c05211700c73e2b3"
  },
  {
    version: "0.79.3",
    path: "dist/providers/openai-completions.js",
    sha256: "b4e52fdbdf3715c49db06fa61e94d53da507c6b09ee0f1c9c05211700c73e2b3"
  },
  {
    version: "0.79.4",
    path: "dist/providers/openai-completions.js",
    sha256: "b4e52fdbdf3715c49db06fa61e94d53da507c6b09ee0f1c9c05211700c73e2b3"
  },
  {
    version: "0.79.6",
    path: "dist/providers/openai-completions.js",
    sha256: "9e78b4bf5704beaef521f8bc2c0d3881769b9b2fcdb29985864e65e9df0c8e18"
  },
  {
    version: "0.79.7",
    path: "dist/providers/openai-completions.js",
    sha256: "9e78b4bf5704beaef521f8bc2c0d3881769b9b2fcdb29985864e65e9df0c8e18"
  },
  {
    version: "0.79.8",
    path: "dist/providers/openai-completions.js",
    sha256: "dfe3e92c7c89d01a6900cbdf0a479694aa24307e972d9e58c498c8864c3cc936"
  },
  {
    version: "0.79.9",
    path: "dist/providers/openai-completions.js",
    sha256: "be5334f2bf226851be28c9a8b303d94659bc45d754a82a9fc7b0035b11ce04a0"
  },
  {
    version: "0.79.10",
    path: "dist/providers/openai-completions.js",
    sha256: "cc3d172da72b822965e88e0de619422a3d79bca1422e7eeb89f59b0bffdcf1c1"
  },
  {
    version: "0.80.2",
    path: "dist/api/openai-completions.js",
    sha256: "9646eed177108ea4e94346bf910cee3cd609940ff5f2b7c9acc7cca3355a9abe"
  },
  {
    version: "0.80.3",
    path: "dist/api/openai-completions.js",
    sha256: "81fe79d35d0786b3b339f9858caeee77eadd5ac4835f83e80724c3be6347ddbc"
  },
  {
    version: "0.80.6",
    path: "dist/api/openai-completions.js",
    sha256: "d66e87516769abb04f5f105ab8bff0762bdf72fba0d906c244d6b15c962cf57a"
  },
  {
    version: "0.80.7",
    path: "dist/api/openai-completions.js",
    sha256: "a5b8e8d0c1149f04fc81d525e47d0aac9a8797499252f988502fcc342d257a37"
  },
  {
    version: "0.80.10",
    path: "dist/api/openai-completions.js",
    sha256: "2894fa3f82f986fcab5e27f3b310445b37ce89affa5f31255bcea7edf54f6f98"
  },
  {
    version: "0.81.0",
    path: "dist/api/openai-completions.js",
    sha256: "5d44f9e2cb1538c4b37f4d0c27f3547559b1f484f2a587e11d664ca59fad0eba"
  },
  {
    version: "0.81.1",
    path: "dist/api/openai-completions.js",
    sha256: "5d44f9e2cb1538c4b37f4d0c27f3547559b1f484f2a587e11d664ca59fad0eba"
  },
  {
    version: "0.82.0",
    path: "dist/api/openai-completions.js",
    sha256: "0d50250fe2931e66e2078279a397814202e1ecddee58faf4b8bc04c278da177a"
  },
  {
    version: "0.82.1",
    path: "dist/api/openai-completions.js",
    sha256: "0d50250fe2931e66e2078279a397814202e1ecddee58faf4b8bc04c278da177a"
  },
  {
    version: "0.83.0",
    path: "dist/api/openai-completions.js",
    sha256: "e5122e013f472c77b55d805cd91daff47f2a29bf68c7be0c94f904af9b8591bd"
  },
  {
    version: "0.84.0",
    path: "dist/api/openai-completions.js",
    sha256: "727d744f20985f667151e8ecee3ad30af388d9d66d91a92d0fb9ad3261da4363"
  },
  {
    version: "0.84.1",
    path: "dist/api/openai-completions.js",
    sha256: "727d744f20985f667151e8ecee3ad30af388d9d66d91a92d0fb9ad3261da4363"
  },
  {
    version: "0.84.2",
    path: "dist/api/openai-completions.js",
    sha256: "45fc45d3b761fc97701982f5326e54199f8d8b7e85d6a162ee33a781311c5526"
  },
  {
    version: "0.84.3",
    path: "dist/api/openai-completions.js",
    sha256: "5655fb5cc177685889864ff3a00585f333a5c00543fb875f552ae716158ba7d0"
  },
  {
    version: "0.84.4",
    path: "dist/api/openai-completions.js",
    sha256: "007b0ae16b3fda6d1e1db383b1cafdbd0fda22a9c227a96b4140e90c93bd8662"
  },
  {
    version: "0.85.0",
    path: "dist/api/openai-completions.js",
    sha256: "1e2097ced37cf0e21aa5711297eecc77916de8a4ed81a9019bc7d97b22825fa3"
  },
  {
    version: "0.85.1",
    path: "dist/api/openai-completions.js",
    sha256: "1e2097ced37cf0e21aa5711297eecc77916de8a4ed81a9019bc7d97b22825fa3"
  },
  {
    version: "0.86.0",
    path: "dist/api/openai-completions.js",
    sha256: "570d927794892b8e23ff0e079d8a35c910f694e925ee9b4725bf37fb8f37ff7b"
  },
  {
    version: "0.86.1",
    path: "dist/api/openai-completions.js",
    sha256: "a28f7e767f2ead3c95b8c8558174ec14072289448b243d2093363a210469591f"
  },
  {
    version: "0.87.0",
    path: "dist/api/openai-completions.js",
    sha256: "57c1d2b826050056c1f7ff4a017d6afd93b5fe6bf0f2f06e66379e1f78efd453"
  },
  {
    version: "0.87.1",
    path: "dist/api/openai-completions.js",
    sha256: "a2397cb3114a3d1a05993f6f19671ecbcc85540d8f8c59a233808c717df2682c"
  },
  {
    version: "0.99.1",
    path: "dist/api/openai-completions.js",
    sha256: "8167bfe47b0c9cc99a653d84f24ad055128e66888429f9f954e063918c074ea0"
  },
  {
    version: "1.0.3",
    path: "dist/api/openai-completions.js",
    sha256: "5a79cc5aa41dee180692695e65771720d1ea556e9a978649dc2040278be51753"
  },
  {
    version: "1.3.0",
    path: "dist/api/openai-completions.js",
    sha256: "4b3875e5ec18c5e2d06ce12409feb2554563fd2c392a5c1773af968b265e2bea"
  },
  {
    version: "1.4.0",
    path: "dist/api/openai-completions.js",
    sha256: "106eb312121137abbe9ad8050e2c9baa1ea27315233c7b8bee8c7820c8b3a6cf"
  },
  {
    version: "1.5.0",
    path: "dist/api/openai-completions.js",
    sha256: "df81627c173163d0b918692f4a3b87e22cbdb5883b809e4d70d6152d1e68d948"
  },
  {
    version: "1.5.2",
    path: "dist/api/openai-completions.js",
    sha256: "3221deb8b506eab9722d27694fc1bceb752d8786180999add590c2489ac91846"
  },
  {
    version: "1.6.0",
    path: "dist/api/openai-completions.js",
    sha256: "1c03215f7eaeeb501cb06ebe0957116556ed16b7a67db02d1f9d30f59db2be3e"
  },
  {
    version: "1.6.1",
    path: "dist/api/openai-completions.js",
    sha256: "6cf2c9b68b2557d5119dd948a91a5f986b0eebc010236b5d5907f1b96da0b06b"
  },
  {
    version: "1.9.1",
    path: "dist/api/openai-completions.js",
    sha256: "528d9347477e0362545abf35a84a59bb8f5e74d3627011564f77b67f28c12a1c"
  },
  {
    version: "1.10.0",
    path: "dist/api/openai-completions.js",
    sha256: "528d9347477e0362545abf35a84a59bb8f5e74d3627011564f77b67f28c12a1c"
  },
  {
    version: "1.11.0",
    path: "dist/api/openai-completions.js",
    sha256: "528d9347477e0362545abf35a84a59bb8f5e74d3627011564f77b67f28c12a1c"
  },
  {
    version: "1.12.0",
    path: "dist/api/openai-completions.js",
    sha256: "528d9347477e0362545abf35a84a59bb8f5e74d3627011564f77b67f28c12a1c"
  }
];

// plugin/patch/releases.ts
var piAiVersionOf = (adapter) => versionOf(resolve(adapter, "../../.."), PI_AI);
var isTested = (version) => manifest_default.some((release) => release.version === version);
function isPristine(text) {
  const hash = sha256(text);
  return manifest_default.some((release) => release.sha256 === hash);
}
function untestedNote(version) {
  if (version === void 0 || isTested(version)) return void 0;
  const { valid, gt, lt } = library("semver");
  const versions = manifest_default.map((release) => release.version);
  let place = "not among";
  if (valid(version) && versions.every((tested) => gt(version, tested))) place = "newer than";
  if (valid(version) && versions.every((tested) => lt(version, tested))) place = "older than";
  return `pi-ai ${version} is ${place} the tested releases (${versions[0]} to ${versions.at(-1)}), but both anchors match.`;
}

// plugin/patch/inspect.ts
import { readFileSync as readFileSync2 } from "node:fs";
import { join as join2 } from "node:path";
var runtimeText = () => readFileSync2(join2(packageRoot, "dist", "adapter-runtime.js"), "utf8");
function modifiedSincePatching(file) {
  return new GuardError(
    "The adapter was edited after it was patched.",
    `To drop those edits, copy ${backupOf(file)} over it or reinstall DSH.`
  );
}
function inspectUnknown(file, text) {
  const program = parseModule(text);
  if (hasEarlierEdits(program)) {
    const backup = textBeforeEarlierTool(file, text);
    const before = inspect(file, backup);
    return "original" in before ? { state: "earlier-tool", original: before.original } : before;
  }
  if (text.includes(RUNTIME_NAME)) return { state: "modified", problem: modifiedSincePatching(file) };
  findAnchors(program);
  return { state: "original", original: text };
}
function inspect(file, text) {
  const ours = readStamp(text);
  if (ours) {
    const isCurrent = ours.stamp.version === PATCH_VERSION && ours.stamp.runtime === sha256(runtimeText());
    return { state: isCurrent ? "patched" : "outdated", original: ours.original };
  }
  if (isPristine(text)) return { state: "original", original: text };
  try {
    return inspectUnknown(file, text);
  } catch (problem) {
    if (problem instanceof GuardError) return { state: "unrecognised", problem };
    throw problem;
  }
}

export {
  backupOf,
  readText,
  isWritable,
  requireWritable,
  writeBeside,
  replaceAdapter,
  removeLeftovers,
  parseModule,
  findAnchors,
  EARLIER_TOOL,
  REMOVE_EARLIER_TOOL,
  PATCH_VERSION,
  RUNTIME_NAME,
  sha256,
  addStamp,
  piAiVersionOf,
  isTested,
  untestedNote,
  runtimeText,
  inspect
};
