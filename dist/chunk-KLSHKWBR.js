// plugin/libraries.ts
import { createRequire } from "node:module";
function library(name) {
  return createRequire(import.meta.url)(name);
}

export {
  library
};
