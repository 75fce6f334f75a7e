// Asking the server.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function keepToken(token) {
  localStorage.setItem("token", token);
}

// A number holds 53 bits, and an id may have more.
function parsed(text) {
  const isLong = (value, source) => !Number.isSafeInteger(value) && /^-?\d+$/.test(source);
  const exact = (key, value, { source } = {}) => (isLong(value, source) ? BigInt(source) : value);
  return JSON.parse(text, /\d{16}/.test(text) ? exact : undefined);
}

export function asJson(whole) {
  return JSON.stringify(whole, (key, value) => (typeof value === "bigint" ? JSON.rawJSON(value) : value));
}

async function answerFrom(verb, request) {
  const token = localStorage.getItem("token");
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  let response, answer;
  try {
    response = await fetch(`api/${verb}`, { ...request, headers });
    answer = parsed(await response.text());
  } catch {
    throw new Refusal("The server does not answer. Is it still running?", 0);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

export async function indexNames() {
  return (await answerFrom("indexes", {})).rows.map((row) => row.index);
}

// Gives a function from a verb and its keywords to the answer. The signal calls its work off.
export function asker(index, signal) {
  return (verb, keywords) => answerFrom(verb, { method: "POST", body: asJson({ index, ...keywords }), signal });
}
