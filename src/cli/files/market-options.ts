import { type Command, Option } from 'commander';
import { DATE_ORDERS, DECIMAL_MARKS, type FileOptions } from '../../adapters/files/file-options.js';

export interface MarketOptions extends FileOptions {
  market?: string;
}

/** The options that settle what a file's own contents leave open. */
export function addFileOptions(command: Command): Command {
  return command
    .addOption(new Option('--date-order <order>', 'how to read dates such as 01/02/2024').choices(DATE_ORDERS))
    .addOption(new Option('--decimal-mark <mark>', 'how to read numbers such as 1,234').choices(DECIMAL_MARKS));
}

export function addMarketOptions(command: Command, { required = false } = {}): Command {
  const market = new Option('--market <path>', 'a candle file, a market folder or a basket').makeOptionMandatory(
    required,
  );
  return addFileOptions(command.addOption(market));
}
