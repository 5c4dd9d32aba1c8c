/**
 * @internal Keeps the keys of features that are off out of a report's JSON, spreads and comparisons. They can still be
 * read. So a program that uses none of them sees the same report in every release.
 */
export function hideUnused<T extends object>(report: T, isUsed: Partial<Record<keyof T, boolean>>): T {
  for (const key in isUsed) if (!isUsed[key]) Object.defineProperty(report, key, { enumerable: false });
  return report;
}
