import { setImmediate } from 'node:timers/promises';

const MOST_EVENTS = 200_000;
const NEVER = new Promise(() => {});

export class Crash extends Error {}

/**
 * Virtual time for many workers. One event runs at a time and its microtasks drain before the next, so the order of
 * everything follows from the seed, and `worker` always names whoever is running.
 */
export class Scheduler {
  worker = { dead: false };
  #root = this.worker;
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

  /** Runs work as a process of its own, which can crash. */
  spawn(work, delayMs = 0, tag = undefined) {
    return new Promise((resolve, reject) => {
      const fail = (error) => this.after(0, () => reject(error));
      const start = () => work().then((value) => this.after(0, () => resolve(value)), fail);
      this.after(delayMs, start, { dead: false, fail, tag });
    });
  }

  /** The running worker never wakes again, so none of its `catch` or `finally` blocks run. */
  crash() {
    this.worker.dead = true;
    this.worker.fail(new Crash('the worker crashed'));
    return NEVER;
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
