import {
  currentDshHome,
  logsIn,
  storesOf
} from "./chunk-237ZET6L.js";
import {
  survey
} from "./chunk-H6XFY4OH.js";
import {
  readLog,
  rowsOf
} from "./chunk-7BG6X3YD.js";

// scripts/history/count.ts
function* until(deadline, rows) {
  for (const row of rows) {
    if (performance.now() >= deadline) throw new Error("Out of time.");
    yield row;
  }
}
async function countBrokenConversations(home, milliseconds = 2e3) {
  const deadline = performance.now() + milliseconds;
  const count = { broken: 0, complete: true };
  const missed = () => {
    count.complete = false;
  };
  try {
    const { folders, sqliteIn } = storesOf(home ?? currentDshHome());
    if (sqliteIn) missed();
    for (const folder of folders) {
      for (const file of logsIn(folder, missed)) {
        if (performance.now() >= deadline) return { ...count, complete: false };
        try {
          if (survey(until(deadline, rowsOf(readLog(file)))).faultyIds.size > 0) count.broken++;
        } catch {
          missed();
        }
      }
    }
  } catch {
    missed();
  }
  return count;
}

export {
  countBrokenConversations
};
