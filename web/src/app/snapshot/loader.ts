// The only code that a snapshot holds as it is. It unpacks the rest.
import { runScript, unpack } from "./packed";

void unpack(document.getElementById("code")!).then((code) => {
  const [style, script] = code.split("\0");
  document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
  runScript(script!);
});
