/** The 97.5th percentile of the standard normal distribution. */
export const Z_95 = 1.959963984540054;

/** With both shapes above this, a beta distribution is normal to within 0.02 deviations. */
const NORMAL_SHAPE = 1e4;
const MAX_TERMS = 2000;

/** Stirling's series, after shifting the argument to where the series is accurate. */
function logGamma(x: number): number {
  if (x < 10) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularised incomplete beta function, by its continued fraction and Lentz's method. */
function betaCdf(x: number, a: number, b: number, logBeta: number): number {
  if (x > (a + 1) / (a + b + 2)) return 1 - lowerTail(1 - x, b, a, logBeta);
  return lowerTail(x, a, b, logBeta);
}

function lowerTail(x: number, a: number, b: number, logBeta: number): number {
  let fraction = 1;
  let c = 1;
  let d = 0;
  for (let term = 1; term < MAX_TERMS; term++) {
    const m = Math.floor(term / 2);
    const factor = term % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const numerator = (factor * x) / ((a + term - 1) * (a + term));
    d = 1 / (1 + numerator * d);
    c = 1 + numerator / c;
    fraction *= c * d;
    if (Math.abs(c * d - 1) < 1e-10) break;
  }
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}

/** The 2.5th percentile of the beta distribution that has this mean and variance. */
export function betaLowerBound(mean: number, variance: number): number {
  if (mean <= 0 || variance <= 0) return Math.max(0, mean);
  const size = (mean * (1 - mean)) / variance - 1;
  if (size <= 0) return 0;
  const [a, b] = [mean * size, (1 - mean) * size];
  if (Math.min(a, b) > NORMAL_SHAPE) return mean - Z_95 * Math.sqrt(variance);

  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  let [low, high] = [0, mean];
  while (high - low > 1e-8) {
    const middle = (low + high) / 2;
    if (betaCdf(middle, a, b, logBeta) < 0.025) low = middle;
    else high = middle;
  }
  return low;
}
