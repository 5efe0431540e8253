// Tells when the page is at rest: its thread has no task, and it waits for no other thread.

const PATIENCE_MS = 2000; // for work that may never end, such as a worker's answer

const postTask = scheduler.postTask.bind(scheduler);
const awaited = new Set();
let usedDatabase = false;

// Resolves with `promise`, or after so much real time.
function within(ms, promise) {
  return new Promise(resolve => {
    const timer = realTimeout(resolve, ms);
    const end = () => resolve(realClearTimeout(timer));
    promise.then(end, end);
  });
}

function firstEvent(target, ...types) {
  return new Promise(resolve => {
    types.forEach(type => target.addEventListener(type, resolve, {once: true}));
  });
}

function waitFor(promise) {
  const wait = within(PATIENCE_MS, promise).then(() => awaited.delete(wait));
  awaited.add(wait);
}

// Has `listener` see the result and receiver of each call of the methods that `owner` has.
function afterCalls(owner, names, listener) {
  for (const name of names.filter(name => owner && owner[name])) {
    owner[name] = new Proxy(owner[name], {
      apply(method, receiver, args) {
        const result = Reflect.apply(method, receiver, args);
        listener(result, receiver, args);
        return result;
      },
    });
  }
}

const BODY_READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
afterCalls(Response.prototype, BODY_READERS, waitFor);
afterCalls(Blob.prototype, BODY_READERS, waitFor);
afterCalls(ReadableStreamDefaultReader.prototype, ["read"], waitFor);
afterCalls(WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"],
  waitFor);
afterCalls(crypto.subtle, ["decrypt", "deriveKey", "digest", "importKey", "sign", "verify"],
  waitFor);
afterCalls(window.caches, ["open"], () => usedDatabase = true);
afterCalls(navigator.storage, ["getDirectory"], () => usedDatabase = true);
afterCalls(IDBFactory.prototype, ["open"], request => {
  usedDatabase = true;
  waitFor(firstEvent(request, "success", "error"));
});
afterCalls(IDBDatabase.prototype, ["transaction"],
  transaction => waitFor(firstEvent(transaction, "complete", "abort")));

// It reports with the next frame, and lists often draw their rows only then.
afterCalls(ResizeObserver.prototype, ["observe"],
  () => waitFor(new Promise(resolve => realFrame(() => realTimeout(resolve)))));

const awaitAnswer = worker => waitFor(firstEvent(worker, "message", "error"));
afterCalls(Worker.prototype, ["postMessage"], (_, worker) => awaitAnswer(worker));
window.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    awaitAnswer(this);
  }
};

// A task of the lowest priority runs when there is no other.
const otherTasks = () => within(PATIENCE_MS, postTask(() => {}, {priority: "background"}));

async function rest() {
  await otherTasks();
  while (awaited.size) {
    await Promise.all(awaited);
    await otherTasks();
  }
}
