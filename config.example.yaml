# Copy this to config.yaml and keep what you change. Every value shown is the default.
# docs/configuration.md lists all settings. Keys go in .env, never here.

symbols: [BTC/USDT]
# capital: 10000    # must be stated in live mode
timeframe: 4h
language: en # en | zh

exchange:
  id: binance # on paper any ccxt id; otherwise binance | okx | bybit
  mode: paper # paper | demo | live
  market: spot # spot | perpetual
  feeBps: 10
  slippageBps: 2

llm:
  backend: rules # rules | openai | groq | ollama | deepseek | openrouter | compatible
  # model: gpt-6-luna
  # roles:
  #   judge: { model: gpt-6.2-sol }
  #   technical: { backend: rules }
  budget: { runUsd: 1, dayUsd: 10 }

debate: { enabled: true, revision: false }

risk:
  profile: adaptive # adaptive | table
  # maxOpenRiskPct: 3    # lost if every stop is hit; the table profile has no cap unless this is set
  # maxPositions: 5      # no limit unless this is set
  riskPerTradePct: 1
  maxExposurePct: 100

protections: { dailyLossPct: 5, drawdownPct: 15 }

schedule:
  cron: 0 8,12,16,20 * * *
  timezone: Asia/Shanghai

# aws:
#   region: ap-northeast-1
#   alarmEmail: you@example.com
