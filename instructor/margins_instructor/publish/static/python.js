// Python for any page of the site. Each one runs in a worker of its own, and starts when first used.
//
//   const frame = await shared.call("margin_lib.scene.web.answer", number, events);
//
// Arguments and results are JSON values. While Python loads, `progress` goes from 0 to 1, with a
// "progress" event at each step.

// Python could not be loaded. The next call tries again.
export class NoPython extends Error {}

export class Python extends EventTarget {
  progress = 0;
  #name;
  #worker = null;
  #waiting = new Map();
  #calls = 0;

  constructor(name) {
    super();
    this.#name = name;
  }

  get percent() {
    return Math.round(100 * this.progress);
  }

  call(name, ...values) {
    return new Promise((resolve, reject) => {
      const id = ++this.#calls;
      this.#waiting.set(id, { resolve, reject });
      try {
        this.#worker ??= this.#createWorker();
        this.#worker.postMessage({ id, name, values });
      } catch (error) {
        this.stop(new NoPython(error.message));
      }
    });
  }

  start() {
    return this.call("builtins.bool");
  }

  // Ends whatever Python is doing. Each call that is waiting fails with this error.
  stop(error) {
    this.#worker?.terminate();
    this.#worker = null;
    this.progress = 0;
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }

  #createWorker() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: this.#name });
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = (error) => this.stop(new NoPython(error.message ?? "The worker did not load."));
    return worker;
  }

  #receive({ id, result, error, progress }) {
    if (progress) {
      this.progress = progress;
      this.dispatchEvent(new Event("progress"));
    } else if (id) {
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) call?.reject(new Error(error));
      else call?.resolve(JSON.parse(result));
    } else {
      this.stop(new NoPython(error));
    }
  }
}

// For the course's own code. A student's code must not run here, since it may have to be stopped.
export const shared = new Python("shared");
