import type { Command } from 'commander';
import { addAccountCommand, addCommand } from '../options.js';

export function addSetupCommands(program: Command): void {
  addCommand(program, 'init', 'write a settings file and .env; asks for what the flags leave open')
    .option('--symbols <list>', 'such as BTC/USDT,ETH/USDT')
    .option('--exchange <id>', 'binance, okx or bybit; on paper, any exchange that ccxt knows')
    .option('--market-type <type>', 'spot or perpetual')
    .option('--mode <mode>', 'paper, demo or live')
    .option('--capital <amount>', 'the most that Tribunal may trade with; required when live')
    .option('--backend <name>', 'rules, openai, groq, ollama, deepseek, openrouter or compatible')
    .option('--model <name>', "the backend's model")
    .option('--base-url <url>', "the model server's address")
    .option('--price <in,out>', "the model's US dollars a million tokens, where Tribunal does not know them")
    .option('--chat <channel>', 'none, feishu, telegram, slack or discord')
    .option('--timezone <zone>', "the schedule's zone, such as Europe/London")
    .option('--language <code>', 'en or zh')
    .option('--secrets-from-env', 'copy the keys that this set-up needs from the environment into .env')
    .option('-y, --yes', 'ask nothing, and take the defaults')
    .option('--force', 'replace an existing settings file (values in .env are always kept)')
    .action(async (options) => (await import('./init.js')).init(options));

  addAccountCommand(program, 'doctor', 'check the settings, keys, models, feeds, exchange, clock, chat and AWS')
    .option('--send-test', 'also send a test message to every chat channel')
    .option('--rehearse [symbol]', 'instead, make one smallest trade on the demo account, and say what it proved')
    .action(async (options) =>
      options.rehearse !== undefined
        ? (await import('./rehearse.js')).doctorRehearse(options)
        : (await import('./doctor.js')).doctor(options),
    );
}
