import hljs from "highlight.js/lib/common";

Object.assign(window, { hljs });
