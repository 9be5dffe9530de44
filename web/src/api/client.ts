import { UNREACHABLE } from "../ui/errors";
import { credential, dropCredential, keepCredential, refused } from "./credential";
import type { ApiError, ErrorCode, SignedIn } from "./types";

export const API_ROOT = "/api/v1";

const TEMPORARY: ReadonlySet<string> = new Set(["unreachable", "restarting", "storage", "unauthorized"]);

export class RequestError extends Error {
  readonly code: ErrorCode | "unreachable";

  constructor(code: RequestError["code"], message: string) {
    super(message);
    this.code = code;
  }

  /** The same request may succeed later. */
  get isTemporary(): boolean {
    return TEMPORARY.has(this.code);
  }
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Sends a blob or a form as it is and any other body as JSON. Throws only `RequestError`. */
export function request<T = void>(method: Method, path: string, body?: unknown, init?: RequestInit): Promise<T> {
  return exchange(method, path, body, init, async (response) => (response.status === 204 ? undefined : response.json()));
}

/** A file, under the name that the daemon gives it. */
export function download(path: string): Promise<File> {
  return exchange("GET", path, undefined, undefined, async (response) => {
    const name = response.headers.get("content-disposition")?.split("UTF-8''")[1] ?? "";
    const content = await response.blob();
    return new File([content], decodeURIComponent(name), { type: content.type });
  });
}

async function exchange<T>(
  method: Method,
  path: string,
  body: unknown,
  init: RequestInit | undefined,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const used = credential.peek();
  const isJson = body !== undefined && !(body instanceof Blob || body instanceof FormData);
  const headers = new Headers();
  if (used) headers.set("authorization", `Bearer ${used}`);
  if (isJson) headers.set("content-type", "application/json");

  let failure: ApiError;
  try {
    const payload = isJson ? JSON.stringify(body) : (body as BodyInit | undefined);
    const response = await fetch(API_ROOT + path, { ...init, method, headers, body: payload });
    if (response.ok) return await read(response);
    failure = await response.json().catch(() => unexplained(response.status));
  } catch {
    throw new RequestError("unreachable", UNREACHABLE);
  }
  // A spent sign-in code says nothing about the credential in hand.
  if (failure.code === "unauthorized" && path !== "/sign-in" && used && credential.peek() === used) dropCredential();
  throw new RequestError(failure.code, failure.error);
}

function unexplained(status: number): ApiError {
  const error = `The daemon answered with status ${status}. Its log may say why.`;
  return { code: status > 500 ? "restarting" : "internal", error };
}

export function holePath(holeId: string, ...rest: string[]): string {
  return `/holes/${[holeId, ...rest].map(encodeURIComponent).join("/")}`;
}

export function withQuery(path: string, query: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** Trades the code in the address, if there is one, for a credential. */
export async function signInFromLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    keepCredential((await request<SignedIn>("POST", "/sign-in", { code })).credential);
  } catch {
    refused.value = "link";
  }
}
