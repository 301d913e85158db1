import {
  patch
} from "./chunk-3BDTDSKD.js";
import "./chunk-ZXSLORC4.js";
import "./chunk-YBLCY4BM.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-WL3ZMXI6.js";
import "./chunk-K2OT3TMQ.js";
import "./chunk-OFEK6CFY.js";
import "./chunk-W4724JQ5.js";
import "./chunk-A7I4342D.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-ADH4PB5I.js";
export {
  patch
};
