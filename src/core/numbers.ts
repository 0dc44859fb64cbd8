export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The greatest common divisor. */
export function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}
