// scripts/setup/trees.ts
import { copyFileSync, lstatSync, mkdirSync, readdirSync, rmdirSync, statSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
function copyTree(source, target) {
  if (statSync(source).isDirectory()) {
    for (const name of readdirSync(source))
      if (name !== "node_modules") copyTree(join(source, name), join(target, name));
  } else {
    mkdirSync(dirname(target), { recursive: true });
    copyFileSync(source, target);
  }
}
function removeTree(path) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    for (const name of readdirSync(path)) removeTree(join(path, name));
    rmdirSync(path);
  } else if (stats) unlinkSync(path);
}

export {
  copyTree,
  removeTree
};
