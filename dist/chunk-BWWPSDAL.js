import {
  logFile,
  olderLogFile
} from "./chunk-RRSFXI66.js";
import {
  readText
} from "./chunk-IDP3EYJY.js";
import {
  parseObject
} from "./chunk-VR2OJPTH.js";

// scripts/diagnosis/request-log.ts
function latestRequest(matches = () => true) {
  for (const file of [logFile(), olderLogFile()]) {
    for (const line of readText(file).split("\n").reverse()) {
      const entry = parseObject(line);
      if (typeof entry?.model !== "string" || entry.report && !Array.isArray(entry.report.parts)) continue;
      if (entry.report?.purpose !== "title" && matches(entry)) return entry;
    }
  }
  return void 0;
}

export {
  latestRequest
};
