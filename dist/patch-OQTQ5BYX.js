import {
  patch
} from "./chunk-CSR57OGH.js";
import "./chunk-2NJ5ZVPU.js";
import "./chunk-ABDLLVHZ.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-3RPNETAH.js";
import "./chunk-ADH4PB5I.js";
export {
  patch
};
