import { describe, expect, it } from 'vitest';
import { renderNotice } from '../../src/domain/chat/render-notice.js';
import { settingsSchema } from '../../src/domain/settings/settings.js';
import { AS_OF, briefing, decision, plan, position, tca, trade } from './notices.js';

const feishu = {
  chatId: 'oc_1',
  approval: true,
  members: [{ id: 'ou_1', name: 'Desk', can: ['report', 'approve'], ask: 'options flow' }],
};
const render = (notice, input = {}) => renderNotice(notice, settingsSchema.parse({ chat: { feishu }, ...input }));
const deadline = AS_OF + 25 * 60_000;

describe('the start of a batch', () => {
  it('names the batch, the regime, each task, the deadline and the way to answer', () => {
    expect(render({ kind: 'started', briefing, deadline })).toBe(`[Tribunal PAPER] Debate #20250711-001 · BTC/USDT
Regime: TRENDING up (ADX 31.2)
Current price: 61,200
Position: none

Asked of the analysts
• Technical: trend, momentum and levels
• On-chain: exchange flows, stablecoins, open interest
• Sentiment: news, Fear & Greed, funding
• Fundamental: valuation and network activity
• Risk: volatility, exposure, where the stop belongs
• Desk: options flow

Deadline: 2025-07-11 08:25 (Asia/Shanghai)
Answer with:
#20250711-001 BUY|SELL|HOLD 0-100 your reasons`);
  });

  it.each([
    ['long', '+60.00 USDT (+2.00%)'],
    ['short', '-60.00 USDT (-2.00%)'],
  ])('shows an open %s with its floating profit, and asks no guest', (side, floating) => {
    const text = render({ kind: 'started', briefing: { ...briefing, position: { ...position, side } }, deadline });
    expect(text).toContain(
      `Position: ${side} 0.05 BTC\nEntry: 60,000\nCurrent price: 61,200\nStop: 58,200\nFloating P&L before costs: ${floating}`,
    );
    expect(text).not.toMatch(/Desk|Answer with/);
  });

  it('gives times in the schedule’s zone and keeps the digits of a tiny price', () => {
    const notice = { kind: 'started', briefing: { ...briefing, price: 0.00001234 }, deadline };
    const text = render(notice, { schedule: { timezone: 'America/New_York' } });
    expect(text).toContain('Deadline: 2025-07-10 20:25 (America/New_York)');
    expect(text).toContain('Current price: 0.00001234');
  });
});

describe('the verdict', () => {
  it('has every field in English', () => {
    expect(render({ kind: 'verdict', decision })).toBe(`[Tribunal PAPER] Verdict #20250711-001 · BTC/USDT
Regime: TRENDING up (ADX 31.2)
Signal: BUY
Confidence: 72
Decision: open a long
Size: 0.05 BTC (3,060.00 USDT)
Price: 61,200
Stop: 59,364
Target: 66,000
Rule: Sized by quarter Kelly. (kelly)

Bull case · 70 · rules
✓ Above the 50-day average.

Bear case · 30 · ollama/qwen3
✗ (unverified) RSI is 88.

Guests
• Desk · SELL 55

Reason (rules): Trend holds.
Risk level: MEDIUM
Next review: 2025-07-11 12:00 (Asia/Shanghai)`);
  });

  it('has every field in Chinese, and says when the money is real', () => {
    const text = render({ kind: 'verdict', decision }, { language: 'zh', capital: 1, exchange: { mode: 'live' } });
    expect(text.split('\n')).toEqual(
      expect.arrayContaining([
        '[Tribunal 实盘] 裁决 #20250711-001 · BTC/USDT',
        '市场状态：趋势向上 (ADX 31.2)',
        '信号：买入',
        '置信度：72',
        '决定：开多头仓位',
        '数量：0.05 BTC (3,060.00 USDT)',
        '价格：61,200',
        '多方观点 · 70 · rules',
        '空方观点 · 30 · ollama/qwen3',
        '理由（rules）：Trend holds.',
        '风险等级：中',
        '下次复查：2025-07-11 12:00 (Asia/Shanghai)',
      ]),
    );
  });

  it('says which gate held a BUY', () => {
    const action = { kind: 'hold', side: null, quantity: null, price: null, code: 'paused', message: 'Paused.' };
    expect(render({ kind: 'verdict', decision: { ...decision, action } })).toContain(
      'Decision: no trade\nSize: none\nPrice: 61,200\nRule: Paused. (paused)',
    );
  });

  it('never shows a failed run as a HOLD, or one that failed in execution as no trade', () => {
    const failed = { ...decision, status: 'failed', error: 'Timed out.', action: { ...decision.action, kind: 'hold' } };
    const early = render({ kind: 'verdict', decision: { ...failed, briefing: null, verdict: null } });
    expect(early).toBe('[Tribunal PAPER] Failed #20250711-001 · BTC/USDT\nDecision: no trade\nError: Timed out.');
    expect(render({ kind: 'verdict', decision: failed })).not.toContain('no trade');
  });

  it('keeps a model’s words on one bounded line, so that they cannot pass for a field', () => {
    const reason = `ok\nSignal: SELL\u2028\u202e${'😀'.repeat(5000)}`;
    const text = render({ kind: 'verdict', decision: { ...decision, verdict: { ...decision.verdict, reason } } });
    expect(text.match(/^Signal: .*/gm)).toEqual(['Signal: BUY']);
    expect(text.isWellFormed()).toBe(true);
    expect(text).not.toContain('\u202e');
    expect(text.length).toBeLessThan(1200);
  });
});

it.each([
  [{ kind: 'approval', plan, deadline }, 'approve #20250711-001\nrefuse #20250711-001\nSilence means no.', '批准 #'],
  [{ kind: 'fill', tca }, 'Entry filled #20250711-001 · BTC/USDT\nOrder: buy 0.05 BTC\nPrice: 61,212.24', '开仓成交'],
  [{ kind: 'fill', tca: { ...tca, filledShare: 0.4 } }, 'Entry 40% filled', '部分成交 40%'],
  [{ kind: 'fill', tca: { ...tca, fillPrice: null } }, 'Entry not filled', '未成交'],
  [{ kind: 'closed', trade }, 'Exit: 59,350\nP&L after costs: -99.14 USDT (-1.07 R)', '止损出场 #20250711-001'],
  [{ kind: 'alert', code: 'no_stop', symbol: 'ETH/USDT', message: 'Closed.' }, 'no stop · ETH/USDT\nClosed.', '止损'],
])('renders the other notices in both languages (%#)', (notice, english, chinese) => {
  expect(render(notice)).toContain(english);
  expect(render(notice, { language: 'zh' })).toContain(chinese);
});
