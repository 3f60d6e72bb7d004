// Loaded with --import. The process's date is CLOCK_SHIFT_MS ahead, and a message from its parent sets a new shift.
let shiftMs = Number(process.env.CLOCK_SHIFT_MS ?? 0);
const RealDate = Date;
const now = () => RealDate.now() + shiftMs;

globalThis.Date = new Proxy(RealDate, {
  construct: (_target, args, newTarget) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === 'now' ? now : target[name]),
});

process.on('message', (message) => {
  shiftMs = message.shiftMs;
  if (!message.measure) return;
  globalThis.gc();
  process.send(process.memoryUsage());
});
process.channel?.unref();
