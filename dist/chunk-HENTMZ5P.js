// plugin/package.ts
import { fileURLToPath } from "node:url";
var packageRoot = fileURLToPath(new URL("..", import.meta.url));

export {
  packageRoot
};
