import {
  patch
} from "./chunk-5QHLKBYC.js";
import "./chunk-TNSFZQGY.js";
import "./chunk-XUYZCWMC.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-A7I4342D.js";
import "./chunk-ADH4PB5I.js";
export {
  patch
};
