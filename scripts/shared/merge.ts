export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Layers of settings as hosts combine them: objects merge, and any other value but null replaces the one before. */
export function merged<Shape>(layers: unknown[]): Partial<Shape> {
  const result = new Map<string, unknown>()
  for (const [key, value] of layers.filter(isObject).flatMap(Object.entries)) {
    if (value !== null) result.set(key, isObject(value) ? merged([result.get(key), value]) : value)
  }
  return Object.fromEntries(result) as Partial<Shape>
}
