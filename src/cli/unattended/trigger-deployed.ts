import { loadConfig } from '../../config/load-config.js';
import { InputError, TribunalError } from '../../domain/errors.js';
import { parseTrigger } from '../../steps/cycle/admit.js';
import { openDeployed } from '../../wiring/deployed.js';
import { decisionJson } from '../decide/decision-json.js';
import { verdictText } from '../decide/verdict-text.js';
import type { AccountOptions } from '../options.js';
import { printProgress, printResult } from '../output.js';

interface TriggerOptions extends AccountOptions {
  query?: string;
  execute?: boolean;
}

export async function triggerDeployed(symbol: string | undefined, options: TriggerOptions): Promise<void> {
  const trigger = parseTrigger({ symbol, question: options.query, execute: options.execute });
  const deployed = await openDeployed(await loadConfig(options));
  try {
    const { symbols } = deployed.settings;
    if (trigger.symbol && !symbols.includes(trigger.symbol)) {
      throw new InputError(
        `${trigger.symbol} is not deployed. Choose from ${symbols.join(', ')}, or add it and deploy.`,
      );
    }
    const execution = await deployed.trigger(trigger);
    printProgress(`Started ${execution}\nWaiting for the verdict. The run goes on if you press Ctrl-C.`);
    const decision = await deployed.decisionOf(execution);
    if (options.json || decision.error === null) {
      printResult(options.json, decisionJson(decision, deployed), () => verdictText(decision, deployed));
    }
    if (decision.error !== null) throw new TribunalError(`Run ${decision.id} failed. ${decision.error}`);
  } finally {
    await deployed.close();
  }
}
