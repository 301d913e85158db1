import {
  patch
} from "./chunk-OTUDICET.js";
import "./chunk-PKXG5WZD.js";
import "./chunk-ATFQPZBZ.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-A7I4342D.js";
import "./chunk-ADH4PB5I.js";
export {
  patch
};
