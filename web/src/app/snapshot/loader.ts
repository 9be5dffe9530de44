// The only code that a snapshot holds as it is. It unpacks the rest.

import { unpack } from "./packing/packing";
import { runScript } from "./run-script";

const [style, script] = unpack(document.getElementById("code")!.textContent).split("\0");
document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
runScript(script!);
