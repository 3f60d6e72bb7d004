import { Command, InvalidArgumentError, Option } from 'commander';
import { runCampaign } from './campaign.js';
import { campaignWithout, MUTATIONS } from './mutations.js';
import { trace } from './trace.js';

const MOST_SHOWN = 20;
const LARGEST = 1e9;

const wholeFrom = (least) => (text) => {
  if (/^\d+$/.test(text) && text >= least && text <= LARGEST) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${LARGEST}.`);
};

const { seed, runs, without, ...options } = new Command('npm run simulate --')
  .description('Run the production steps against a faulty exchange and store')
  .option('--seed <n>', "the first run's seed; each further run takes the next", wholeFrom(0), 1)
  .option('--runs <n>', 'how many runs', wholeFrom(1), 1000)
  .addOption(new Option('--without <rule>', 'take a safety rule out, to see it fail').choices(Object.keys(MUTATIONS)))
  .option('--trace', 'print every order and change of state, to explain a run')
  .parse()
  .opts();

let shown = 0;
const onViolation = (failing, violation) => {
  if (shown++ < MOST_SHOWN) console.error(`${violation} (replay: --seed ${failing} --runs 1)`);
};
const campaign = without ? await campaignWithout(without) : runCampaign;
const started = performance.now();
const summary = await campaign({ seed, runs, onViolation, onWorld: options.trace && trace });
// The speed goes to standard error, so that the same seed prints the same standard output.
console.error(`${Math.round((1000 * runs) / (performance.now() - started))} runs a second`);
console.log(JSON.stringify(summary));
process.exitCode = summary.violations > 0 ? 1 : 0;
