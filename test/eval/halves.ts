/** Change the plugin only by what the tuning half shows, or the held-out half measures nothing. */
export const HALVES = ['tuning', 'held-out'] as const
export type Half = (typeof HALVES)[number]
