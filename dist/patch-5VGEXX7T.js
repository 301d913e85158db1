import {
  patch
} from "./chunk-L2K2ETUR.js";
import "./chunk-3LAFE655.js";
import "./chunk-BCY7JQTB.js";
import "./chunk-MNUA6UEN.js";
import "./chunk-OFEK6CFY.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-A7I4342D.js";
import "./chunk-ADH4PB5I.js";
export {
  patch
};
