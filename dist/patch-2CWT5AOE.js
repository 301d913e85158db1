import {
  patch
} from "./chunk-7PFQLFGV.js";
import "./chunk-O6DYRCSD.js";
import "./chunk-BWOY6RC3.js";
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
