/** How many leading items pass a test that, in a sorted list, holds up to some point and never after. */
export function countWhile<T>(sorted: ArrayLike<T>, test: (item: T) => boolean, length = sorted.length): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
