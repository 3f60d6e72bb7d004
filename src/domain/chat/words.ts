import type { AlertCode } from '../records/notice.js';
import type { ExitReason } from '../records/trade.js';
import type { Language } from '../settings/settings.js';

const ALERTS: Record<AlertCode, [string, string]> = {
  run_failed: ['A run failed', '运行失败'],
  record_failed: ['A record is incomplete', '记录不完整'],
  folder_locked: ['The data folder is locked', '数据目录被锁定'],
  scoring_failed: ['Earlier calls could not be scored', '历史判断评分失败'],
  missed_window: ['A window was missed', '错过决策窗口'],
  unresolved_order: ['An order is unresolved', '订单状态未明'],
  no_stop: ['A position had no stop', '持仓缺少止损'],
  silent_monitor: ['The monitor is failing', '监控持续失败'],
  key_rejected: ['A key was rejected', '密钥被拒绝'],
  protection_lock: ['Entries are locked', '风控已锁定开仓'],
  budget_spent: ['The model budget is spent', '模型预算已用完'],
  foreign_orders: ['Orders that are not Tribunal’s', '发现非 Tribunal 订单'],
  wrong_account: ['Wrong exchange account', '交易所账户不符'],
  delisted: ['Symbol delisted', '交易对已下架'],
  symbol_left_out: ['Symbol left out', '交易对暂不参与'],
  traded_by_hand: ['Traded by hand', '检测到手动交易'],
  dust: ['A remainder is too small to sell', '剩余数量过小，无法卖出'],
};

const EXITS: Record<ExitReason, [string, string]> = {
  stop: ['Stopped out', '止损出场'],
  trailing_stop: ['Trailing stop hit', '移动止损出场'],
  target: ['Target reached', '止盈出场'],
  judge: ['Closed by the judge', '裁判决定平仓'],
  close: ['Closed on command', '按指令平仓'],
  no_stop: ['Closed for want of a stop', '因无法设置止损而平仓'],
  by_hand: ['Closed by hand', '手动平仓'],
  written_off: ['Written off', '已核销'],
};

const TERMS = {
  paper: ['PAPER', '模拟盘'],
  demo: ['DEMO', '交易所测试盘'],
  live: ['LIVE', '实盘'],
  VOLATILE: ['VOLATILE', '高波动'],
  TRENDING: ['TRENDING', '趋势'],
  RANGING: ['RANGING', '震荡'],
  UNCLEAR: ['UNCLEAR', '不明朗'],
  BUY: ['BUY', '买入'],
  SELL: ['SELL', '卖出'],
  HOLD: ['HOLD', '观望'],
  LOW: ['LOW', '低'],
  MEDIUM: ['MEDIUM', '中'],
  HIGH: ['HIGH', '高'],
  long: ['long', '多头'],
  short: ['short', '空头'],
  buy: ['buy', '买入'],
  sell: ['sell', '卖出'],
  technical: ['Technical: trend, momentum and levels', '技术面：趋势、动量与关键价位'],
  onchain: ['On-chain: exchange flows, stablecoins, open interest', '链上：交易所资金流、稳定币、未平仓量'],
  sentiment: ['Sentiment: news, Fear & Greed, funding', '情绪面：新闻、恐惧贪婪指数、资金费率'],
  fundamental: ['Fundamental: valuation and network activity', '基本面：估值与网络活跃度'],
  risk: ['Risk: volatility, exposure, where the stop belongs', '风险：波动、敞口与止损位置'],
} satisfies Record<string, [string, string]>;

/** Both languages stand side by side where a line is written, so neither can lack a field. */
export interface Words {
  say(english: string, chinese: string): string;
  field(english: string, chinese: string, value: string | number): string;
  term(name: keyof typeof TERMS): string;
  alert(code: AlertCode): string;
  exit(reason: ExitReason): string;
}

export function wordsIn(language: Language): Words {
  const say = (english: string, chinese: string): string => (language === 'zh' ? chinese : english);
  return {
    say,
    field: (english, chinese, value) => say(`${english}: ${value}`, `${chinese}：${value}`),
    term: (name) => say(...TERMS[name]),
    alert: (code) => say(...ALERTS[code]),
    exit: (reason) => say(...EXITS[reason]),
  };
}
