// Calls to the dashboard's API.

export interface Mistake {
  line: number;
  message: string;
  suggestion?: string;
  before?: string;
  marked?: string;
  secret?: string;
}

/** Why a request was not carried out. */
export class Refusal extends Error {
  field?: string;
  mistakes?: Mistake[];
  question?: string;
  /** The cause is not in the request: the dashboard is down, or the reader is signed out. */
  passing?: boolean;
}

export async function call(method: string, path: string, body?: object): Promise<Response> {
  const response = await fetch(path, { method, body: body instanceof Blob ? body : JSON.stringify(body) }).catch(() => {
    throw Object.assign(new Refusal("The dashboard does not answer. Nothing on this page is lost: try again in a moment."), { passing: true });
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `The dashboard answered ${response.status}.` }));
  const signedOut = "You are signed out. Sign in again in another tab, and then try once more.";
  throw Object.assign(new Refusal(response.status === 401 ? signedOut : refusal.error), refusal, { passing: response.status === 401 || response.status >= 500 });
}

/** Calls the API, and returns its answer. A refusal that is a question is put to the reader. */
export async function ask<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await call(method, path, body).catch((refusal: Refusal) => {
    if (!refusal.question) throw refusal;
    // The reason for the question may soon be out of date, and this stays on the page.
    if (!confirm(refusal.question)) throw new Refusal("That was not saved.");
    return call(method, path, { ...body, replace: true });
  });
  return response.status === 204 ? ({} as Answer) : response.json();
}
