import { choice } from "./check.js";
import { invalid } from "./error.js";
import type { Link } from "./link.js";
import type { Dim } from "./math.js";

/** The phases, in the order by which an `EventBuffer` numbers them. */
export const PHASES = ["enter", "stay", "exit"] as const;

/** Where a contact is in its life. */
export type Phase = (typeof PHASES)[number];

/** Cancels a handler. Calling it again does nothing. */
export type Unsubscribe = () => void;

/** In the order of `PHASES`, twice. */
const NAMES = ["enter", "stay", "exit", "cellenter", "cellstay", "cellexit"];

/** @internal The world, or a handle. */
export interface Party {
  alive: boolean;
  /** Those that listen to it, and those that it owns. */
  subscriptions: Set<Subscription> | null;
}

/** @internal */
export interface Subscription {
  /** The event's place in `NAMES`. */
  readonly event: number;
  readonly handler: (contact: object) => void;
  readonly subject: Party;
  readonly owner: Party;
  /** The index of the body that hears it, or -1 for the world. */
  readonly body: number;
  /** For a handler of a pair of layers, those of `self` and those of `other`. */
  readonly layers: readonly number[] | undefined;
  readonly order: number;
  state: "active" | "suspended" | "cancelled";
}

/** @internal A world's handlers. It is itself the party that stands for the world. */
export class Subscriptions<D extends Dim> implements Party {
  readonly alive = true;
  subscriptions: Set<Subscription> | null = null;
  private made = 0;
  /** Active subscriptions by phase, so that the engine builds no event that nobody hears. */
  private readonly onWorld = [0, 0, 0];
  private readonly onBodies = [0, 0, 0];
  /** Active subscriptions by body index. */
  private readonly watchers = new Map<number, number>();

  constructor(private readonly link: Link<D>) {}

  /** The phases that the world's handlers hear, as bits. */
  get worldPhases(): number {
    return heardPhases(this.onWorld);
  }

  /** The phases that the handlers of bodies and colliders hear, as bits. */
  get bodyPhases(): number {
    return heardPhases(this.onBodies);
  }

  add(
    subject: Party,
    body: number,
    name: unknown,
    handler: unknown,
    owner: Party | undefined,
    layers?: number[],
  ): Unsubscribe {
    this.link.mutableEngine();
    const event = choice(name, "the event's name", NAMES);
    if (typeof handler !== "function") throw invalid("a handler", "a function", handler);
    const subscription: Subscription = {
      event,
      handler: handler as Subscription["handler"],
      subject,
      owner: owner ?? subject,
      body,
      layers,
      order: this.made++,
      state: "suspended",
    };
    this.attach(subscription);
    return () => {
      if (!this.link.disposed) this.link.mutableEngine();
      this.setState(subscription, "cancelled");
      subscription.subject.subscriptions?.delete(subscription);
      subscription.owner.subscriptions?.delete(subscription);
    };
  }

  /** Stops the handlers of a removed thing. It alone still holds them, in case a restore brings it back. */
  suspend(removed: Party): void {
    if (!removed.subscriptions) return;
    for (const subscription of removed.subscriptions) {
      this.setState(subscription, "suspended");
      const other = subscription.subject === removed ? subscription.owner : subscription.subject;
      if (other.alive) other.subscriptions?.delete(subscription);
    }
  }

  resume(restored: Party): void {
    if (!restored.subscriptions) return;
    for (const subscription of restored.subscriptions)
      if (subscription.state === "suspended") this.attach(subscription);
  }

  private attach(subscription: Subscription): void {
    const { subject, owner } = subscription;
    (subject.subscriptions ??= new Set()).add(subscription);
    (owner.subscriptions ??= new Set()).add(subscription);
    if (subject.alive && owner.alive) this.setState(subscription, "active");
  }

  private setState(subscription: Subscription, state: Subscription["state"]): void {
    const { body, event } = subscription;
    const change = Number(state === "active") - Number(subscription.state === "active");
    subscription.state = state;
    if (change === 0 || this.link.disposed) return;
    (body < 0 ? this.onWorld : this.onBodies)[event % PHASES.length] += change;
    if (body < 0) return;
    const count = (this.watchers.get(body) ?? 0) + change;
    if (count > 0) this.watchers.set(body, count);
    else this.watchers.delete(body);
    this.link.change("watch", this.link.args().push(body).push(count));
  }
}

function heardPhases(counts: number[]): number {
  return (counts[0] > 0 ? 1 : 0) | (counts[1] > 0 ? 2 : 0) | (counts[2] > 0 ? 4 : 0);
}
