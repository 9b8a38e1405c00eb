// Asking the server of `emplot open`.

/** Send a request and return its JSON answer, or throw an error whose message is for the user. A file is sent as it is. */
async function request(method, path, body, signal) {
  let response;
  try {
    response = await fetch(path, { method, signal, body: body instanceof Blob ? body : JSON.stringify(body) });
  } catch {
    throw new Error("emplot has stopped. All that you did is saved. To go on, run emplot open again, and use its new address.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Call `callback` again after the pause that it returns, while the page is visible. Returns a function that calls it at once. */
function poll(callback) {
  let [timer, queue] = [null, Promise.resolve()];
  const now = () => (queue = queue.then(async () => {
    clearTimeout(timer);
    timer = setTimeout(() => document.hidden || now(), await callback());
  }));
  document.addEventListener("visibilitychange", () => document.hidden || now());
  return now;
}

function showProgress(container, { work, share }, otherwise) {
  container.querySelector(".work").textContent = `${work || otherwise}…`;
  if (share == null) container.querySelector("progress").removeAttribute("value");
  else container.querySelector("progress").value = share;
}
