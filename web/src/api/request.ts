import { type Parameters, queryOf } from "../address";
import type { ErrorReply } from "../types";

const TOKEN_KEY = "perfd-token";

export const storedToken = (): string => localStorage.getItem(TOKEN_KEY) ?? "";

export function storeToken(token: string): void {
  if (token) localStorage.setItem(TOKEN_KEY, token);
  else localStorage.removeItem(TOKEN_KEY);
}

export class Refusal extends Error {
  /** `status` is 0 if there was no answer. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Whether the same request may work later. */
  get isPassing(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

export interface Options {
  /** Makes it a POST. */
  body?: object;
  token?: string;
  /** A frozen server takes a connection, and never answers it. */
  limitSeconds?: number;
}

/** For what perfd answers at once, if it is well. */
export const QUICKLY: Options = { limitSeconds: 5 };
const USUAL_LIMIT_SECONDS = 20;

export async function request<T>(
  path: string,
  read: (response: Response) => Promise<T>,
  { body, token = storedToken(), limitSeconds = USUAL_LIMIT_SECONDS }: Options = {},
): Promise<T> {
  const signal = AbortSignal.timeout(1000 * limitSeconds);
  let response;
  try {
    response = await fetch(`api/v1/${path}`, {
      signal,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    if (response.ok) return await read(response);
  } catch {
    throw new Refusal(
      0,
      signal.aborted ? `perfd has not answered for ${limitSeconds} s` : "perfd cannot be reached",
    );
  }
  // A proxy's refusal is not JSON.
  const { error } = (await response.json().catch(() => ({}))) as Partial<ErrorReply>;
  throw new Refusal(response.status, error ?? `the server answered ${response.status}`);
}

export const ask = <T>(path: string, options?: Options): Promise<T> =>
  request(path, (response) => response.json() as Promise<T>, options);
export const post = <T>(path: string, body: object = {}): Promise<T> => ask(path, { body });

export const route = (path: string, parameters: Parameters): string => path + queryOf(parameters);

export async function download(path: string, name: string): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await request(path, (response) => response.blob()));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
