import { setImmediate } from 'node:timers/promises';

const MOST_EVENTS = 1_000_000;
/** A new one each time, or it would keep every dead worker in memory. */
const never = () => new Promise(() => {});

export class Crash extends Error {}

/**
 * Virtual time for many workers. One event runs at a time and its microtasks drain before the next, so the order of
 * everything follows from the seed, and `worker` always names whoever is running.
 */
export class Scheduler {
  worker = { dead: false };
  #root = this.worker;
  #running = new Set();
  /** Latest first. */
  #events = [];

  constructor(public time) {}

  now() {
    return this.time;
  }

  after(ms, run, worker = this.#root) {
    const time = this.time + ms;
    let index = this.#events.length;
    while (index > 0 && this.#events[index - 1].time <= time) index--;
    this.#events.splice(index, 0, { time, run, worker });
  }

  sleep(ms) {
    return new Promise((resolve) => this.after(ms, resolve, this.worker));
  }

  /** Runs work as a process of its own, which can crash. `traits` are put on it. */
  spawn(work, delayMs = 0, traits = {}) {
    return new Promise((resolve, reject) => {
      const fail = (error) => this.after(0, () => reject(error));
      const worker = { dead: false, fail, ...traits };
      const start = () => {
        this.#running.add(worker);
        work()
          .then((value) => this.after(0, () => resolve(value)), fail)
          .then(() => this.#running.delete(worker));
      };
      this.after(delayMs, start, worker);
    });
  }

  /** The running worker never wakes again, so none of its `catch` or `finally` blocks run. */
  crash(worker = this.worker) {
    worker.dead = true;
    worker.fail(new Crash('the worker crashed'));
    this.#running.delete(worker);
    return never();
  }

  /** Every worker dies at once, but for those that are taken up again afterwards. */
  crashAll() {
    for (const worker of this.#running) if (!worker.resumes || worker === this.worker) this.crash(worker);
    return never();
  }

  /** Runs until nothing is left to happen. */
  async drain() {
    for (let count = 0; this.#events.length > 0; count++) {
      if (count > MOST_EVENTS) throw new Error('the workers never come to rest');
      const { time, run, worker } = this.#events.pop();
      if (worker.dead) continue;
      this.time = time;
      this.worker = worker;
      run();
      await setImmediate();
    }
  }
}
