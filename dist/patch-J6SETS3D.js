import {
  patch
} from "./chunk-GU4FT3OS.js";
import "./chunk-7XRDUODW.js";
import "./chunk-HOEOQMK3.js";
import "./chunk-HENTMZ5P.js";
import "./chunk-J2ME3Z45.js";
import "./chunk-4SZEMVYA.js";
import "./chunk-TCPU32M4.js";
import "./chunk-NXL6NUXS.js";
import "./chunk-237ZET6L.js";
import "./chunk-NZQMUFT2.js";
import "./chunk-KLSHKWBR.js";
import "./chunk-ADH4PB5I.js";
export {
  patch
};
