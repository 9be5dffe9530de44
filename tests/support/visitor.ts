// Requests on the port, as a browser makes them.

import { request } from "./http.ts";

export async function visitor(sandbox) {
  const link = new URL(await sandbox.link());
  const send = (method, path, options) => request({ host: link.hostname, port: link.port }, method, path, options);
  const signIn = (code = link.hash.replace("#code=", "")) => send("POST", "/api/v1/sign-in", { body: { code } });
  return { send, signIn, origin: link.origin };
}

export async function signedIn(sandbox) {
  const { send, signIn, origin } = await visitor(sandbox);
  const { credential } = (await signIn()).json;
  const as = (method, path, { body, headers } = {}) =>
    send(method, path, { body, headers: { authorization: `Bearer ${credential}`, ...headers } });
  return { as, send, signIn, credential, origin };
}
