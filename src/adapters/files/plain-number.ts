/** Whole numbers of this many digits are exact, and so the one division rounds as `Number` does. */
const EXACT_DIGITS = 15;

/**
 * Digits with at most a minus and one decimal mark, or else NaN. Nearly every cell is one. `Number` alone is slower, and would also
 * read an empty cell, `Infinity` and `0x10`.
 */
export function plainNumber(text: string, mark: '.' | ','): number {
  const markCode = mark.charCodeAt(0);
  let digits = 0;
  let value = 0;
  let scale = 0;
  const isNegative = text.charCodeAt(0) === 45;
  for (let index = isNegative ? 1 : 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 48 && code <= 57) {
      value = value * 10 + (code - 48);
      scale *= 10;
      digits++;
    } else if (code === markCode && scale === 0) scale = 1;
    else if (code !== 13 || index < text.length - 1) return Number.NaN;
  }
  if (digits > EXACT_DIGITS) return Number(mark === '.' ? text : text.replace(',', '.'));
  return digits === 0 ? Number.NaN : (isNegative ? -value : value) / (scale || 1);
}
