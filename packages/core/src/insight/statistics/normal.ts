/** The chance that a standard normal is above `z`, to within a few percent however small. */
export function normalTail(z: number): number {
  const size = Math.abs(z);
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const tail = density / (0.661 * size + 0.339 * Math.sqrt(size * size + 5.51));
  return z >= 0 ? tail : 1 - tail;
}
