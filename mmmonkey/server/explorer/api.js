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

async function rowsFrom(verb, request) {
  const token = localStorage.getItem("token");
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  let response, answer;
  try {
    response = await fetch(`api/${verb}`, { ...request, headers });
    answer = await response.json();
  } catch {
    throw new Refusal("The server does not answer. Is it still running?", 0);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer.rows;
}

export async function indexNames() {
  return (await rowsFrom("indexes", {})).map((row) => row.index);
}

// Gives a function from a verb and its keywords to the rows. The signal calls its work off.
export function asker(index, signal) {
  return (verb, keywords) =>
    rowsFrom(verb, { method: "POST", body: JSON.stringify({ index, ...keywords }), signal });
}
