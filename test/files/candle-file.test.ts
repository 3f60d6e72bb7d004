import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCandles } from '../../src/adapters/files/candle-file.js';
import { plainNumber } from '../../src/adapters/files/plain-number.js';
import { InputError } from '../../src/domain/errors.js';
import { scratch } from '../support/cli.js';

const HEADER = 'time,open,high,low,close,volume';
const DAY = 86_400_000;
const START = Date.UTC(2024, 2, 13);
const CANDLES = [
  { time: START, open: 1200.5, high: 1300, low: 1100, close: 1250, volume: 2500 },
  { time: START + DAY, open: 1250, high: 1400.25, low: 1240, close: 1390, volume: 3000 },
];
const CLEAN = [HEADER, '2024-03-13,1200.5,1300,1100,1250,2500', '2024-03-14,1250,1400.25,1240,1390,3000'];

function read(content, options = {}, name = 'candles.csv') {
  const file = join(scratch(), name);
  writeFileSync(file, Array.isArray(content) ? `${content.join('\n')}\n` : content);
  return readCandles(file, options);
}

const at = (...times) => [HEADER, ...times.map((time) => `${time},10,12,9,11,5`)];
const isoTimes = ({ candles }) => candles.map(({ time }) => new Date(time).toISOString().slice(0, 16));

test('spreadsheet day numbers with four decimals fall on the hour', async () => {
  const { candles } = await read(at('45364.0000', '45364.0417', '45364.0833'));
  expect(candles.map(({ time }) => time - START)).toEqual([0, 3_600_000, 7_200_000]);
});

test('a plain number is the one that Number reads, to the last bit', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,12}(\.\d{0,12})?$/), (text) => {
      expect(plainNumber(text, '.')).toBe(Number(text));
      expect(plainNumber(`${text.replace('.', ',')}\r`, ',')).toBe(Number(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
  for (const text of ['', '-', '.', '0x10', '1.2.3', '1\r2', '1,5']) expect(plainNumber(text, '.')).toBeNaN();
});

describe('exporters', () => {
  test.each(
    Object.entries({
      CoinMarketCap: [
        '\ufefftimeOpen;timeClose;timeHigh;name;open;high;low;close;volume;timestamp',
        '"2024-03-14T00:00:00.000Z";"2024-03-14T23:59:59.999Z";"2024-03-14T07:00:00.000Z";"1";1250;1400.25;1240;1390;3000;"2024-03-14T23:59:59.999Z"',
        '"2024-03-13T00:00:00.000Z";"2024-03-13T23:59:59.999Z";"2024-03-13T09:00:00.000Z";"1";1200.5;1300;1100;1250;2500;"2024-03-13T23:59:59.999Z"',
      ],
      CryptoDataDownload: [
        'https://www.example.com',
        'unix,date,symbol,open,high,low,close,Volume USDT,Volume ABC',
        '1710374400000,2024-03-14 00:00:00,ABC/USDT,1250,1400.25,1240,1390,4000000,3000',
        '1710288000.0,2024-03-13 12-AM,ABCUSDT,1200.5,1300,1100,1250,3000000,2500',
      ],
      'CryptoDataDownload, its stamps rounded by a spreadsheet': [
        'unix,date,open,high,low,close,volume',
        '1.71029E+12,3/13/2024 0:00,1200.5,1300,1100,1250,2500',
        '1.71037E+12,3/14/2024 0:00,1250,1400.25,1240,1390,3000',
      ],
      'Investing.com in German': [
        '"Datum","Zuletzt","Eröffn.","Hoch","Tief","Vol.","+/- %"',
        '"14.03.2024","1.390,0","1.250,0","1.400,25","1.240,0","3,00K","11,2%"',
        '"13.03.2024","1.250,0","1.200,5","1.300,0","1.100,0","2,50K","-1,0%"',
      ],
      'traditional Chinese, stamped at the close in Beijing': [
        '收盤時間（北京）,開盤價,最高價,最低價,收盤價,成交量',
        '2024/03/14 08:00,1200.5,1300,1100,1250,2500',
        '2024/03/15 08:00,1250,1400.25,1240,1390,3000',
      ],
      'an offset in full-width signs over the clock column': [
        'Date,Time（UTC＋3）,Open,High,Low,Close,Volume',
        '2024.03.13,03:00,1200.5,1300,1100,1250,2500',
        '2024.03.14,03:00,1250,1400.25,1240,1390,3000',
      ],
      'the volume in the quote currency first': [
        'time,open,high,low,close,Volume (JPY),Volume (ABC)',
        '2024-03-13,1200.5,1300,1100,1250,3100000,2500',
        '2024-03-14,1250,1400.25,1240,1390,4000000,3000',
      ],
      'pandas with numbered rows and columns': [
        ',0,1,2,3,4,5',
        '0,1710288000000,1200.5,1300,1100,1250,2500',
        '1,1710374400000,1250,1400.25,1240,1390,3000',
      ],
      'yfinance, flattened': [
        'Date,Open_ABC-USD,High_ABC-USD,Low_ABC-USD,Close_ABC-USD,Volume_ABC-USD',
        ...CLEAN.slice(1),
      ],
      CoinDesk: ['Date,24h Open (USD),24h High (USD),24h Low (USD),Closing Price (USD),Volume', ...CLEAN.slice(1)],
      Gate: ['1710288000,2500,1250,1300,1100,1200.5', '1710374400,3000,1390,1400.25,1240,1250'],
      HTX: [
        '{"data":[{"id":1710288000,"open":1200.5,"close":1250,"low":1100,"high":1300,"amount":2500,"vol":3100000},',
        '{"id":1710374400,"open":1250,"close":1390,"low":1240,"high":1400.25,"amount":3000,"vol":4000000}]}',
      ],
      'Investing.com': [
        '"Date","Price","Open","High","Low","Vol.","Change %"',
        '"03/14/2024","1,390.0","1,250.0","1,400.25","1,240.0","3.00K","11.2%"',
        '"03/13/2024","1,250.0","1,200.5","1,300.0","1,100.0","2.50K","-1.0%"',
      ],
      'Investing.com in Chinese': [
        '日期,收盘,开盘,高,低,交易量',
        '2024年3月14日,1390,1250,1400.25,1240,0.3万',
        '2024年3月13日,1250,1200.5,1300,1100,0.25万',
      ],
      Kraken: ['1710288000,1200.5,1300,1100,1250,2500,7', '1710374400,1250,1400.25,1240,1390,3000,9'],
      "Kraken's API": [
        '{"error":[],"result":{"ABCUSD":[[1710288000,"1200.5","1300","1100","1250","1222.1","2500",7],',
        '[1710374400,"1250","1400.25","1240","1390","1333.3","3000",9]],"last":1710374400}}',
      ],
      'MetaTrader 5': [
        '<DATE>\t<TIME>\t<OPEN>\t<HIGH>\t<LOW>\t<CLOSE>\t<TICKVOL>\t<VOL>',
        '2024.03.13\t00:00:00\t1200.5\t1300\t1100\t1250\t2500\t0',
        '2024.03.14\t00:00:00\t1250\t1400.25\t1240\t1390\t3000\t0',
      ],
      'MetaTrader 4': ['2024.03.13,00:00,1200.5,1300,1100,1250,2500', '2024.03.14,00:00,1250,1400.25,1240,1390,3000'],
      TradingView: [
        'time,open,high,low,close,Plot,Plot,Volume MA,Volume',
        '2024-03-13T09:00:00+09:00,1200.5,1300,1100,1250,NaN,1,77,2500',
        '2024-03-14T09:00:00+09:00,1250,1400.25,1240,1390,2,1,77,3000',
      ],
      Yahoo: [
        'Date,Open,High,Low,Close,Adj Close,Volume',
        '2024-03-13,1200.5,1300,1100,1250,1111,2500',
        '2024-03-14,1250,1400.25,1240,1390,1112,3000',
        '2024-03-15,null,null,null,null,null,null',
      ],
      yfinance: [
        'Price,Close,High,Low,Open,Volume',
        'Ticker,1INCH-USD,1INCH-USD,1INCH-USD,1INCH-USD,1INCH-USD',
        'Datetime,,,,,',
        '2024-03-13 00:00:00+00:00,1250,1300,1100,1200.5,2500',
        '2024-03-14 00:00:00+00:00,1390,1400.25,1240,1250,3000',
      ],
      'a time column of any name, anywhere': CLEAN.map((line) =>
        line.replace('time', 'Zeitpunkt').split(',').reverse().join(),
      ),
      pandas: [`,${HEADER}`, `0,${CLEAN[1]}`, `1,${CLEAN[2]}`],
      freqtrade: [JSON.stringify(CANDLES.map(Object.values))],
      'JSON objects': [JSON.stringify({ data: CANDLES })],
      Coinbase: [JSON.stringify(CANDLES.map((c) => [c.time / 1000, c.low, c.high, c.open, c.close, c.volume]))],
      Bitfinex: [JSON.stringify(CANDLES.map((c) => [c.time, c.open, c.close, c.high, c.low, c.volume]))],
    }),
  )('%s', async (_name, lines) => {
    expect(await read(lines)).toEqual({ candles: CANDLES, timeframe: '1d', gaps: [], repeats: 0, conflicts: 0 });
  });

  test('one Binance row in microseconds gives its timeframe and taker volume', async () => {
    const file = await read(['1710288000000000,1200.5,1300,1100,1250,2500,1710302399999999,3e6,41,900,1e6,0']);
    expect(file).toMatchObject({ timeframe: '4h', candles: [{ ...CANDLES[0], takerBuyVolume: 900 }] });
  });

  test('one row with no closing time has no timeframe', async () => {
    expect((await read(CLEAN.slice(0, 2))).timeframe).toBeNull();
  });
});

describe('re-saved forms', () => {
  test.each(
    Object.entries({
      'Windows line ends': CLEAN.join('\r\n'),
      'old Mac line ends': CLEAN.join('\r'),
      'UTF-16': Buffer.from(`\ufeff${CLEAN.join('\r\n').replaceAll(',', '\t')}`, 'utf16le'),
      'semicolons and decimal commas': CLEAN.map((line) => line.replaceAll(',', ';').replace(/\b1(\d{3})\./, '1.$1,')),
      'titles, notes, empty rows and a total': [
        'Prices, exported today',
        '',
        CLEAN[0].toUpperCase(),
        ',USD,USD,USD,USD,coins',
        CLEAN[1],
        ',,,,,',
        CLEAN[2],
        'Total,,,,,5500',
        '2 rows exported',
      ],
      'two files joined': [CLEAN[0], CLEAN[2], CLEAN[0], CLEAN[1]],
      'currency signs': [HEADER, '13/03/24,$1 200.5,$1300,$1100,$1250,2500', '14/03/24,$1250,$1400.25,$1240,$1390,3e3'],
      'a zone in the header': CLEAN.map((line) => line.replace('time', 'Time (UTC+8)').replace(/-1\d/, '$& 08:00')),
      'closing times': CLEAN.map((line) => line.replace(/-1\d/, '$&T23:59:59.999Z')),
    }),
  )('%s', async (_name, content) => {
    expect((await read(content)).candles).toEqual(CANDLES);
  });

  test('gzip and JSON Lines', async () => {
    const lines = CANDLES.map((candle) => JSON.stringify(candle)).join('\n');
    expect((await read(gzipSync(lines), {}, 'candles.jsonl.gz')).candles).toEqual(CANDLES);
  });
});

describe('ambiguity', () => {
  test('a date order that no row settles is refused, and the option settles it', async () => {
    const lines = at('01/02/2024', '02/02/2024', '03/02/2024');
    await expect(read(lines)).rejects.toThrow(/"01\/02\/2024" is ambiguous.*--date-order dmy or --date-order mdy/);
    expect((await read(lines, { dateOrder: 'dmy' })).timeframe).toBe('1d');
    expect((await read(lines, { dateOrder: 'mdy' })).timeframe).toBe('1M');
  });

  test('a row far down settles the date order, and an error there has its own line', async () => {
    const times = Array.from({ length: 3500 }, (_, index) => new Date(Date.UTC(2024, 0, 1) + index * 300_000));
    const lines = at(...times.map((time) => `${time.getUTCDate()}/1/2024 ${time.toISOString().slice(11, 16)}`));
    expect((await read(lines)).candles.map(({ time }) => time)).toEqual(times.map(Number));
    await expect(read([...lines, '1/14/2024 00:00,10,12,9,11,5'])).rejects.toThrow(/line 3502: .*date order dmy/);
  });

  test('a two-digit year that comes first is not taken for the day', async () => {
    await expect(read(at('24/03/13', '24/03/14'))).rejects.toThrow('--date-order ymd');
    expect(isoTimes(await read(at('24/03/13'), { dateOrder: 'ymd' }))).toEqual(['2024-03-13T00:00']);
  });

  test('numbers that could be decimals or thousands are refused, and the option settles them', async () => {
    const lines = [HEADER.replaceAll(',', ';'), '2024-03-13;1,200;1,300;1,100;1,250;7'];
    await expect(read(lines)).rejects.toThrow(/line 2: "1,200" .*--decimal-mark/);
    expect((await read(lines, { decimalMark: 'comma' })).candles[0].open).toBe(1.2);
    expect((await read(lines, { decimalMark: 'point' })).candles[0].open).toBe(1200);
  });
});

describe('spacing', () => {
  test.each([
    ['1d', ['2024-03-09T00:00-05:00', '2024-03-10T00:00-05:00', '2024-03-11T00:00-04:00']],
    ['1h', ['2024-03-09T00:00+05:30', '2024-03-09T01:00+05:30']],
    ['1w', ['2024-03-04', '2024-03-11', '2024-03-18']],
    ['1M', ['2023-01', '2023-02', '2023-03', '2023-04']],
    ['1M', ['2024-02-01T00:00+09:00', '2024-03-01T00:00+09:00', '2024-04-01T00:00+09:00']],
    ['15m', ['2024-03-09 00:00', '2024-03-09 00:15']],
  ])('%s from %j, with no gap', async (timeframe, times) => {
    expect(await read(at(...times))).toMatchObject({ timeframe, gaps: [] });
  });

  test('gaps are reported and left unfilled', async () => {
    const { gaps, candles } = await read(at('2024-03-13', '2024-03-14', '2024-03-18'));
    expect(gaps).toEqual([{ from: Date.UTC(2024, 2, 15), to: Date.UTC(2024, 2, 18), missing: 3 }]);
    expect(candles).toHaveLength(3);
  });

  test('of repeats that disagree the fuller is kept, in any row order', async () => {
    const rows = [CLEAN[1], CLEAN[1], CLEAN[2], '2024-03-14,1250,1300,1240,1260,800'];
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(rows, { minLength: 4 }), async (shuffled) => {
        expect(await read([HEADER, ...shuffled])).toMatchObject({ candles: CANDLES, repeats: 2, conflicts: 1 });
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});

describe('refusals', () => {
  const hours = (count, step) => Array.from({ length: count }, (_, index) => START + index * step * 3_600_000);
  test.each([
    [[...CLEAN, '2024-03-15,10,9,8,9,1'], /line 4: the candle is impossible: open 10, high 9/],
    [[...CLEAN, '2024-03-15,0,9,0,9,1'], /line 4: the candle is impossible: open 0/],
    [[...CLEAN, '2024-03-15,10,12'], /line 4: .*low empty/],
    [[...CLEAN, '2024-03-15,10,12,9,11,-1'], /line 4: the volume -1 is negative/],
    [[...CLEAN, '2024-03-15,0x10,20,9,11,1'], /line 4: open is "0x10"/],
    [[...CLEAN, '2024-03-15,"10,5",20,9,11,1'], /line 4: open is "10,5"/],
    [[...CLEAN, '2024-03-15,1,200,1,300,1,100,1,250,7'], /line 4: it has 10 cells/],
    [[...CLEAN, '2024-03-15,"10,12,9,11,1', CLEAN[2]], /line 4: a quote is left open/],
    [[...CLEAN, '2024-02-30,10,12,9,11,1'], /line 4: the time "2024-02-30" cannot be read/],
    [at('1.71029E+12'), /line 2: .*rounded by a spreadsheet/],
    [[`${HEADER},symbol`, `${CLEAN[1]},BTC`, `${CLEAN[2]},ETH`], /line 3: the symbol changes from "BTC" to "ETH"/],
    [['Price,Close,Close,High,High,Low,Low,Open,Open', '2024-03-13,2,2,3,3,1,1,2,2'], /several markets/],
    [[HEADER, ...[1, 2, 3, 4].map((n) => `2024-03-13,${n},9,1,5,1`)], /lost its times of day/],
    [at(...hours(100, 4), ...hours(8, 1)), /mixes timeframes/],
    [['when,first,top,bottom,end', '2024-03-13,2,3,1,2'], /should hold candles/],
    [['open,high,low,close', '45000,45100,44900,45050'], /no column of times/],
    [[HEADER], /no candles/],
    [[], /is empty/],
    [['[[1710288000,1,2'], /not valid JSON/],
    [at(1710290000000, 1710370000000, 1710460000000), /"1710290000000" was rounded by a spreadsheet/],
    [[`Date,${['Open', 'High', 'Low', 'Close'].map((name) => `${name}_AB-USD,${name}_CD-USD`)}`], /side by side/],
    [at('1.8E+12', '1.8E+12', '1.8E+12'), /was rounded by a spreadsheet/],
    [at(...Array.from({ length: 48 }, (_, hour) => (45364 + hour / 24).toFixed(2))), /unevenly spaced/],
    [['Time (EST),open,high,low,close', '2024-03-13 09:00,10,12,9,11'], /line 2: .* as in "Time \(UTC-5\)"/],
  ])('%#', async (lines, message) => {
    const error = await read(lines).catch((caught) => caught);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  test('a workbook, a missing file and a file over the limit', async () => {
    await expect(read('PK', {}, 'prices.xlsx')).rejects.toThrow('Save it as CSV');
    const file = join(scratch(), 'large.csv');
    await expect(readCandles(file)).rejects.toThrow('no file or folder');
    writeFileSync(file, '');
    truncateSync(file, 301 * 2 ** 20);
    await expect(readCandles(file)).rejects.toThrow('limit of 300 MB');
  });

  test('a damaged file is read to possible candles or refused, and never crashes the reader', async () => {
    const text = CLEAN.join('\n');
    const edit = fc.tuple(fc.nat(text.length), fc.constantFrom(...'",;\n-.e0 \t[{', ''), fc.nat(4));
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 3 }), async (edits) => {
        const damaged = edits.reduce((so, [place, put, cut]) => so.slice(0, place) + put + so.slice(place + cut), text);
        const result = await read(damaged).catch((error) => error);
        if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
        else expect(result.candles.every(({ time, low, high }) => time > 0 && low > 0 && high >= low)).toBe(true);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});
