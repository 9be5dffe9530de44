// A small script that asks for the hole while the browser is still fetching and compiling the rest.

import { signInFromLink } from "../api/client";
import { credential } from "../api/credential";
import { expectFile } from "../api/pdf-file";
import { fetchAhead } from "../sync/opening";
import { holeIdOf } from "./router";

// The daemon's link to a PDF says so.
if (location.search === "?pdf") expectFile();

const signedIn = signInFromLink().then(() => {
  const holeId = holeIdOf(location.pathname);
  if (holeId !== undefined && credential.peek()) fetchAhead(holeId);
});

// Not a top-level await: the other chunks import from this one.
void Promise.all([import("./start"), signedIn]).then(([{ start }]) => start());
