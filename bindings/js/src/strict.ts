// The entry point `jostle/strict`. Imported once, it makes TypeScript refuse `body.velocity[1] += 9.8`, which is lost.

export {};

declare module "./math.js" {
  interface Checks {
    lostWrites: true;
  }
}
